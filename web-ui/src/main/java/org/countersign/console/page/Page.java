package org.countersign.console.page;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.BeforeEnterObserver;
import com.vaadin.flow.router.HasDynamicTitle;
import com.vaadin.flow.shared.Registration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page that is built anew for each address, and can keep itself up to date. */
public abstract class Page extends Div implements BeforeEnterObserver, HasDynamicTitle {
  private static final long serialVersionUID = 1L;

  private final Problem outOfDate = new Problem();
  private String title = "";
  private @Nullable Runnable refresh;
  private boolean everySecond;

  protected Page() {
    addClassNames("page", "stack");
    addAttachListener(attach -> {
      Registration polling =
          attach
              .getUI()
              .addPollListener(poll -> {
                if (everySecond) {
                  refresh();
                }
              });
      addDetachListener(detach -> {
        polling.remove();
        detach.unregisterListener();
      });
    });
  }

  /** Adds the page's content, and returns its title. A refusal is shown in place of the page. */
  protected abstract String open(BeforeEnterEvent event);

  @Override
  public final void beforeEnter(BeforeEnterEvent event) {
    removeAll();
    refresh = null;
    outOfDate.setVisible(false);
    add(outOfDate);
    try {
      title = open(event);
    } catch (RuntimeException failure) {
      removeAll();
      refresh = null;
      title = "This page cannot be shown";
      add(Boxes.instead(title, Failures.explain(failure)));
    }
  }

  @Override
  public final String getPageTitle() {
    // After the first dot come names.
    String[] parts = title.split(" · ", 2);
    return Texts.line(told(parts[0]) + (parts.length > 1 ? " · " + parts[1] : ""))
        + " · Countersign";
  }

  /** Runs the update now, and then every second while the page is open. */
  protected final void keepFresh(Runnable update) {
    keepUp(update);
    everySecond = true;
  }

  /**
   * Runs the update now, and then when a ledger of the person's teams has grown, or time has
   * passed.
   */
  protected final void keepUp(Runnable update) {
    update.run();
    refresh = update;
    everySecond = false;
  }

  final void catchUp() {
    if (!everySecond) {
      refresh();
    }
  }

  protected final void refresh() {
    if (refresh != null) {
      outOfDate.attempt(refresh);
    }
  }

  /** After an act, which may also have changed the person's inbox or the team's halts. */
  protected final void refreshAll() {
    refresh();
    findAncestor(Frame.class).update(true);
  }

  /** What the halt button offers first on this page. */
  protected List<HaltTarget> haltTargets() {
    return List.of();
  }

  protected final void offerHalt(HaltTarget target) {
    findAncestor(Frame.class).offerHalt(List.of(target));
  }

  protected static String parameter(BeforeEnterEvent event, String name) {
    return event.getRouteParameters().get(name).orElseThrow();
  }
}
