package org.countersign.console.memory;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.function.Supplier;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.core.memory.Hit;

/** What the team's memory links to a task or a page. */
public final class LinkedPanel {
  private LinkedPanel() {}

  /** It is read only when somebody opens it. */
  public static Component folded(String team, Supplier<Hit.Links> links) {
    Fold fold =
        new Fold(
            new Span(t("Linked in the team's memory")),
            () -> Boxes.div("padded", content(team, links.get())));
    fold.addClassName("record");
    return fold;
  }

  static Component content(String team, Hit.Links links) {
    Div all = Boxes.div("stack tight");
    part(all, team, t("Named by it, or naming it"), links.linked());
    part(all, team, t("About the same files"), links.samePaths());
    part(all, team, t("Given to its bots"), links.given());
    if (all.getComponentCount() == 0) {
      all.add(
          Texts.hint(
              "Nothing is linked yet. Name a task, a page or a decision by its id to link it."));
    }
    return all;
  }

  private static void part(Div all, String team, String title, List<Hit> hits) {
    if (!hits.isEmpty()) {
      all.add(Texts.span("strong", title), Hits.list(team, hits, false));
    }
  }
}
