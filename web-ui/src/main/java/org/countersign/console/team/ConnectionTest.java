package org.countersign.console.team;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.shared.Registration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.countersign.console.form.Advice;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Failures;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.Refusal;
import org.countersign.core.team.ConnectionReport;
import org.jspecify.annotations.Nullable;

/** Tests a connection off the request thread, since an address can take long to say nothing. */
final class ConnectionTest extends Div {
  private static final long serialVersionUID = 1L;

  private record Running(
      CompletableFuture<ConnectionReport> report, Consumer<ConnectionReport> then) {}

  private final Button button = new Button(t("Test connection"));
  private final Div outcome = Boxes.div("standing");
  private @Nullable Running running;

  ConnectionTest() {
    outcome.getElement().setAttribute("role", "status");
    addClassName("connection");
    add(button, outcome);
    addAttachListener(attach -> {
      Registration polling = attach.getUI().addPollListener(poll -> collect());
      addDetachListener(detach -> {
        polling.remove();
        detach.unregisterListener();
      });
    });
  }

  /** For one of several on a page. */
  ConnectionTest(String subject, Supplier<ConnectionReport> test) {
    this();
    button.setAriaLabel(t("Test connection: %s", subject));
    button.addThemeVariants(ButtonVariant.LUMO_SMALL);
    onPress(() -> start(test, _ -> {}));
  }

  void onPress(Runnable action) {
    button.addClickListener(click -> {
      if (running == null) {
        action.run();
      }
    });
  }

  void start(Supplier<ConnectionReport> test, Consumer<ConnectionReport> then) {
    running =
        new Running(
            CompletableFuture.supplyAsync(
                test, work -> Thread.ofPlatform().daemon().name("connection-test").start(work)),
            then);
    show(Tone.BUSY.badge(t("Connecting")), "");
  }

  /** The outcome no longer speaks for what is in the fields. */
  void forget() {
    running = null;
    outcome.removeAll();
  }

  private void collect() {
    Running test = running;
    if (test == null || !test.report().isDone()) {
      return;
    }
    running = null;
    if (test.report().isCompletedExceptionally()) {
      show(Tone.BAD.badge(t("Not tested")), Failures.explain(test.report().exceptionNow()));
      return;
    }
    ConnectionReport report = test.report().resultNow();
    if (report.works()) {
      show(Tone.GOOD.badge(t("Connected")), told(report.detail()));
      test.then().accept(report);
    } else {
      show(
          Tone.BAD.badge(t("Not connected")),
          Advice.of(
              Refusal.refused(
                  String.valueOf(report.code()), Texts.withoutCommands(report.detail()), "")));
    }
  }

  private void show(Span badge, String detail) {
    outcome.removeAll();
    outcome.add(new Div(badge, Texts.prose(detail)));
  }
}
