package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import org.countersign.app.scan.TextScans;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Sends a text. If the scanner refuses it, an approver is offered to send it all the same. */
public final class FalseAlarm extends Div {
  private static final long serialVersionUID = 1L;

  /** Sends what the fields hold now, with the reason to exempt its findings if there is one. */
  public interface Sending {
    void send(@Nullable String falseAlarm);
  }

  private final Sending sending;

  /** {@code shown} is where the refusal stands. */
  public FalseAlarm(Sending sending, Problem shown) {
    this.sending = sending;
    addClassNames("stack", "tight", "false-alarm");
    add(
        Texts.hint("If it is a false alarm, you can exempt it. That goes into the team's ledger."),
        Boxes.row(
            new Button(
                t("False alarm: exempt and send"),
                _ -> {
                  // The second half of a double click arrives when it is sent.
                  if (isVisible()) {
                    shown.attempt(() -> send("It is a false alarm."));
                  }
                })));
    setVisible(false);
  }

  /** Throws what was refused. */
  public void send() {
    send(null);
  }

  private void send(@Nullable String reason) {
    setVisible(false);
    try {
      sending.send(reason);
    } catch (Refusal refusal) {
      if (!refusal.code().equals(TextScans.REFUSED)) {
        throw refusal;
      }
      setVisible(true);
      throw Refusal.refused(
          refusal.code(), refusal.reason(), "Take it out, and send the text again.");
    }
  }
}
