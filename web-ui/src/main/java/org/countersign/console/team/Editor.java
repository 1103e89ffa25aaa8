package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.Map;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Edit;
import org.countersign.console.form.Form;
import org.countersign.console.page.Boxes;
import org.countersign.console.signin.SignedIn;

/** A form of a team's settings, with the way from what was typed to a saved change. */
final class Editor extends Div {
  private static final long serialVersionUID = 1L;

  private final TeamDesk desk;
  private final String team;
  private final Form form;
  private final Runnable afterSave;
  private final Attempts attempts = new Attempts();
  private final Div buttons = Boxes.div("row actions");
  private final List<Edit> untouched;
  private boolean saved;

  Editor(TeamDesk desk, String team, Form form, Runnable afterSave) {
    this.desk = desk;
    this.team = team;
    this.form = form;
    this.afterSave = afterSave;
    untouched = form.edits();
    addClassName("stack");
    add(form);
    if (!desk.mayChange(team)) {
      form.lock();
      return;
    }
    buttons.add(
        Boxes.primary(
            t("Review change"),
            () -> {
              if (form.isComplete()) {
                attempt(() -> review(form.edits(), form.secrets()));
              }
            }));
    add(Boxes.div("save-bar stack tight", attempts, buttons));
  }

  boolean holdsWork() {
    return !saved && !(form.edits().equals(untouched) && form.secrets().isEmpty());
  }

  void attempt(Runnable work) {
    attempts.attempt(List.of(form), work);
  }

  /** A button for a change that does not come from the fields. */
  void offerRemoval(String label, Edit removal) {
    Button button =
        new Button(
            label, click -> attempts.attempt(List.of(), () -> review(List.of(removal), Map.of())));
    button.addClassName("removal");
    button.addThemeVariants(ButtonVariant.LUMO_ERROR, ButtonVariant.LUMO_TERTIARY);
    buttons.addComponentAsFirst(button);
  }

  private void review(List<Edit> edits, Map<String, String> secrets) {
    Caller caller = SignedIn.caller();
    new Review(desk, team, () -> desk.forms.propose(caller, team, edits), form::labelOf, secrets)
        .open(() -> {
          saved = true;
          afterSave.run();
        });
  }
}
