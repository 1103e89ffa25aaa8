package org.countersign.console.notify;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.countersign.console.page.Failures;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.notify.Sending;
import org.jspecify.annotations.Nullable;

/**
 * Sends while the page stays usable, since a silent receiver takes its time, and says how it went.
 */
final class Outcome extends Div {
  private static final long serialVersionUID = 1L;

  private transient @Nullable CompletableFuture<Sending> sending;

  Outcome() {
    getElement().setAttribute("role", "status");
  }

  void start(Supplier<Sending> send) {
    if (sending == null) {
      sending = CompletableFuture.supplyAsync(send, Thread::startVirtualThread);
      show(Tone.BUSY.notice(t("Sending")));
    }
  }

  void update() {
    CompletableFuture<Sending> done = sending;
    if (done == null || !done.isDone()) {
      return;
    }
    sending = null;
    if (done.isCompletedExceptionally()) {
      show(
          failed(
              Failures.explain(
                  done.exceptionNow() instanceof RuntimeException failure
                      ? failure
                      : new IllegalStateException(done.exceptionNow()))));
      return;
    }
    Sending delivery = done.resultNow();
    show(
        switch (delivery.state()) {
          case SENT ->
              Tone.GOOD.notice(
                  delivery.channel() == Sending.Channel.MAIL
                      ? t("The mail server has taken the mail.")
                      : t("The receiver has taken the event."));
          case OBSOLETE -> Tone.PLAIN.notice(t("No longer needed"));
          case PENDING, FAILED -> failed(told(delivery.problem()));
        });
  }

  private static Component failed(String reason) {
    return Tone.BAD.notice(t("It was not delivered"), Texts.prose(reason));
  }

  private void show(Component notice) {
    removeAll();
    add(notice);
  }
}
