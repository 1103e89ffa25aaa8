package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.function.BiConsumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.jspecify.annotations.Nullable;

/** Where a person writes. Enter sends, and Shift with Enter starts a new line. */
final class Composer extends Div {
  private static final long serialVersionUID = 1L;

  private static final String PLAIN_ENTER =
      "event.key === 'Enter' && !event.shiftKey && !event.isComposing && (event.preventDefault(), true)";

  private final TextArea text = new TextArea();
  private final Problem problem = new Problem();
  private final FalseAlarm sending;
  private final Button send = new Button(t("Send"));
  private final Button stop = new Button(t("Stop"));

  /** {@code say} takes the message, and the reason to exempt its findings if there is one. */
  Composer(BiConsumer<String, @Nullable String> say, Runnable stopping) {
    sending =
        new FalseAlarm(
            reason -> {
              say.accept(text.getValue(), reason);
              text.clear();
            },
            problem);
    text.setAriaLabel(t("Message to the lead"));
    text.setPlaceholder(t("Say what you want done, or ask how the work stands."));
    text.setMinRows(1);
    text.setMaxRows(10);
    // The text goes along with the key, however fast it was typed.
    text.getElement().addPropertyChangeListener("value", "keydown", _ -> {}).setFilter(PLAIN_ENTER);
    text.getElement().addEventListener("keydown", _ -> send()).setFilter(PLAIN_ENTER);
    send.addThemeVariants(ButtonVariant.LUMO_PRIMARY);
    send.addClickListener(_ -> send());
    stop.addClickListener(_ -> problem.attempt(stopping));
    addClassNames("composer", "stack", "tight");
    add(
        problem,
        sending,
        Boxes.div("writing", text, send, stop),
        Texts.hint(
            "The lead only drafts. Nothing starts until you confirm it, and nothing is merged until it is approved."));
  }

  void show(boolean answering) {
    send.setVisible(!answering);
    stop.setVisible(answering);
  }

  /** Starts a message, for the person to finish. */
  void begin(String words) {
    text.setValue(words);
    text.focus();
  }

  void attempt(Runnable act) {
    problem.attempt(act);
  }

  private void send() {
    if (!text.getValue().isBlank() && send.isVisible()) {
      problem.attempt(sending::send);
      text.focus();
    }
  }
}
