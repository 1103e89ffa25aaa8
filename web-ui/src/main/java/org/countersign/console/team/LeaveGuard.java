package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.router.BeforeLeaveEvent;
import java.util.concurrent.atomic.AtomicBoolean;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Texts;

/** Asks before a page is left with what was typed and not saved. */
public final class LeaveGuard {
  private LeaveGuard() {}

  public static void ask(BeforeLeaveEvent event) {
    BeforeLeaveEvent.ContinueNavigationAction leave = event.postpone();
    // See scripts/navigation.js: the answer decides now, and no click that was held back.
    event.getUI().getPage().executeJs("dispatchEvent(new Event('leave-questioned'))");
    AtomicBoolean left = new AtomicBoolean();
    Confirmation question =
        new Confirmation(
            t("Leave without saving?"),
            t("Leave"),
            () -> {
              left.set(true);
              leave.proceed();
            },
            Texts.prose(t("What you have typed on this page is not saved.")));
    question.addOpenedChangeListener(change -> {
      if (!change.isOpened() && !left.get()) {
        leave.cancel();
      }
    });
    question.destructive().open();
  }
}
