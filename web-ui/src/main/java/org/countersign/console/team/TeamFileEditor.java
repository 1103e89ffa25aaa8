package org.countersign.console.team;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.data.value.ValueChangeMode;
import java.util.function.Consumer;
import org.countersign.app.team.TeamChanges;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Labels;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.team.Applied;

/** Edits a team file. Only a text whose difference has been shown can be applied. */
final class TeamFileEditor extends Div {
  private static final long serialVersionUID = 1L;
  private static final String EXAMPLE =
      """
      name: payments
      repositories:
        - name: app
          url: https://git.example.org/payments/app.git
          gate: ./run-tests.sh
      providers:
        - name: main
          api: anthropic
          base_url: https://api.anthropic.com
          key_secret: MAIN_KEY
      bots:
        - {name: coder, role: worker, harness: claude, provider: main, model: some-model}
        - {name: checker, role: review, harness: claude, provider: main, model: some-model}\
      """;

  private record Preview(String text, Applied result) {}

  private final TeamChanges changes;
  private final Consumer<Applied> afterApply;
  private final Problem problem = new Problem();
  private final Live<Preview> preview = new Live<>("preview", this::draw);
  private final Div outcome = new Div();

  TeamFileEditor(TeamChanges changes, String current, Consumer<Applied> afterApply) {
    this.changes = changes;
    this.afterApply = afterApply;
    TextArea file = new TextArea("Team file (YAML)");
    file.addClassName("mono");
    file.setMinRows(14);
    file.setPlaceholder(EXAMPLE);
    file.setValue(current);
    file.setValueChangeMode(ValueChangeMode.EAGER);
    file.addValueChangeListener(change -> preview.show(null));
    Button compare =
        new Button(
            "Show difference",
            click -> {
              preview.show(null);
              outcome.setVisible(false);
              problem.attempt(
                  () -> preview.show(new Preview(file.getValue(), apply(file.getValue(), true))));
            });
    addClassName("stack");
    outcome.setVisible(false);
    add(file, Boxes.row(compare), problem, preview, outcome);
  }

  private Applied apply(String text, boolean dryRun) {
    return changes.apply(SignedIn.caller(), text, "team file", null, dryRun);
  }

  private Component draw(Preview shown) {
    Applied result = shown.result();
    String title =
        result.created()
            ? "This makes the team " + result.team()
            : result.changed()
                ? "This changes the team " + result.team()
                : "No setting of " + result.team() + " changes";
    Div notice = Tone.BUSY.notice(title);
    if (!result.differences().isEmpty()) {
      notice.add(Texts.block(String.join("\n", result.differences())));
    }
    if (!result.widens().isEmpty()) {
      notice.add(
          Texts.prose("This widens what the team may do, and so needs approval:"),
          Texts.block(String.join("\n", result.widens())));
    }
    if (!result.missingSecrets().isEmpty()) {
      notice.add(
          Texts.prose("Secrets to set afterwards: " + String.join(", ", result.missingSecrets())));
    }
    result
        .warnings()
        .forEach(warning -> notice.add(Tone.WARNING.notice("Warning", Texts.prose(warning))));
    Runnable confirm =
        () -> {
          Applied applied = apply(shown.text(), false);
          preview.show(null);
          String request = applied.waitingRequest();
          if (request != null) {
            outcome.removeAll();
            outcome.add(Labels.waiting("Sent for approval", applied.team(), request));
            outcome.setVisible(true);
            return;
          }
          Notification.show("Applied to " + Texts.line(applied.team()) + ".");
          afterApply.accept(applied);
        };
    notice.add(Boxes.row(Boxes.primary("Apply", () -> problem.attempt(confirm))));
    return notice;
  }
}
