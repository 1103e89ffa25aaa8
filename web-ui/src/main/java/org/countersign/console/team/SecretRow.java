package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.textfield.Autocomplete;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import java.util.function.Function;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Labels;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RequestView;

/** Takes a secret's value, and keeps it no longer than it takes to store it. */
final class SecretRow extends Div {
  private static final long serialVersionUID = 1L;

  SecretRow(
      TeamView.Secret secret,
      List<String> users,
      List<RequestView> waiting,
      boolean mayChange,
      Function<String, Changed> store) {
    TextArea value = field();
    value.setAriaLabel(t("Value of %s", secret.name()));
    value.setPlaceholder(secret.set() ? t("New value") : t("Value"));
    Problem problem = new Problem();
    Runnable save =
        () -> {
          Changed changed = store.apply(value.getValue());
          value.clear();
          Notification.show(
              changed.applied()
                  ? t("%s is set.", secret.name())
                  : t("%s is not changed yet: it waits for approval.", secret.name()));
        };
    Button button =
        new Button(secret.set() ? t("Replace") : t("Set"), click -> problem.attempt(save));
    button.setAriaLabel(secret.set() ? t("Replace %s", secret.name()) : t("Set %s", secret.name()));
    Div entry = Boxes.div("field-and-button", value, button);
    entry.setVisible(mayChange);
    Div facts = Boxes.div("facts");
    (users.isEmpty() ? List.of(t("Not in use")) : users).forEach(user -> facts.add(new Span(user)));
    addClassNames("stack", "tight");
    add(
        Boxes.row(
            Texts.span("path", secret.name()),
            secret.set() ? Tone.GOOD.badge(t("Stored")) : Tone.WARNING.badge(t("Not set"))),
        facts,
        entry,
        problem);
    waiting.forEach(request ->
        add(Labels.waiting(t("A new value waits for approval"), request.team(), request.id())));
  }

  /** A one-line field would drop the line breaks of a pasted SSH key. */
  static TextArea field() {
    TextArea value = new TextArea();
    value.setMinRows(1);
    value.setMaxRows(3);
    value.setAutocomplete(Autocomplete.OFF);
    value.addClassName("secret");
    // A browser's spelling check may send the text away.
    value.getElement().setAttribute("spellcheck", "false");
    return value;
  }
}
