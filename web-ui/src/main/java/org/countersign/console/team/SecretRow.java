package org.countersign.console.team;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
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

  SecretRow(TeamView.Secret secret, List<RequestView> waiting, Function<String, Changed> store) {
    // A one-line field would drop the line breaks of a pasted SSH key.
    TextArea value = new TextArea();
    value.setAriaLabel("Value of " + Texts.line(secret.name()));
    value.setPlaceholder(secret.set() ? "New value" : "Value");
    value.setMinRows(1);
    value.setMaxRows(3);
    value.setAutocomplete(Autocomplete.OFF);
    value.addClassName("secret");
    value.getElement().executeJs("this.inputElement.spellcheck = false");
    Problem problem = new Problem();
    Runnable save =
        () -> {
          Changed changed = store.apply(value.getValue());
          value.clear();
          Notification.show(
              Texts.line(secret.name())
                  + (changed.applied()
                      ? " is set."
                      : " is not changed yet: it waits for approval."));
        };
    Button button = new Button(secret.set() ? "Replace" : "Set", click -> problem.attempt(save));
    button.setAriaLabel(button.getText() + " " + Texts.line(secret.name()));
    addClassNames("stack", "tight");
    add(
        Boxes.row(
            Texts.span("path", secret.name()),
            secret.set() ? Tone.GOOD.badge("Set") : Tone.WARNING.badge("Not set")),
        Boxes.div("field-and-button", value, button),
        problem);
    waiting.forEach(request ->
        add(Labels.waiting("A new value waits for approval", request.team(), request.id())));
  }
}
