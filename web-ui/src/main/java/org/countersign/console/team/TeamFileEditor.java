package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H3;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.data.value.ValueChangeMode;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.countersign.app.team.MergedText;
import org.countersign.app.team.Proposal;
import org.countersign.app.team.TeamForms;
import org.countersign.console.page.Boxes;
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

  private final TeamForms forms;
  private final Supplier<String> inForce;
  private final Consumer<Applied> afterApply;
  private final TextArea file = new TextArea(t("Team file (YAML)"));
  private final Problem problem = new Problem();
  private final Div outcome = Boxes.stack();
  private String opened;
  private String handedIn;

  /** {@code inForce} reads the team's file. For a new team it gives an empty one. */
  TeamFileEditor(TeamForms forms, Supplier<String> inForce, Consumer<Applied> afterApply) {
    this.forms = forms;
    this.inForce = inForce;
    this.afterApply = afterApply;
    opened = inForce.get();
    handedIn = opened;
    file.addClassName("mono");
    file.setMinRows(14);
    file.setPlaceholder(EXAMPLE);
    file.setValue(opened);
    file.setValueChangeMode(ValueChangeMode.EAGER);
    file.addValueChangeListener(change -> clear());
    addClassName("stack");
    clear();
    add(
        file,
        Boxes.row(new Button(t("Show difference"), click -> problem.attempt(this::compare))),
        problem,
        outcome);
  }

  boolean holdsWork() {
    return !file.getValue().equals(handedIn);
  }

  private void clear() {
    outcome.removeAll();
    outcome.setVisible(false);
  }

  private void show(Component part) {
    outcome.add(part);
    outcome.setVisible(true);
  }

  private void compare() {
    clear();
    String now = inForce.get();
    if (!now.equals(opened)) {
      MergedText merged = MergedText.of(opened, now, file.getValue());
      opened = now;
      file.setValue(merged.text());
      show(
          (merged.clashes() ? Tone.BAD : Tone.BUSY)
              .notice(
                  t("Somebody has changed the file meanwhile"),
                  Texts.prose(
                      merged.clashes()
                          ? t(
                              "You have both changed the same lines, and there yours replace theirs. Read the difference with care.")
                          : t("Their changes are now in your text too."))));
    }
    Proposal proposal = forms.proposeFile(SignedIn.caller(), file.getValue());
    Applied effect = proposal.effect();
    show(
        new H3(
            effect.created()
                ? t("This makes the team %s", effect.team())
                : effect.changed()
                    ? t("This changes the team %s", effect.team())
                    : t("No setting of %s changes", effect.team())));
    show(Changes.of(proposal, _ -> Optional.empty(), Set.of()));
    show(Boxes.row(Boxes.primary(t("Apply"), () -> problem.attempt(() -> apply(proposal)))));
  }

  private void apply(Proposal proposal) {
    Applied applied = forms.save(SignedIn.caller(), proposal);
    clear();
    handedIn = file.getValue();
    String request = applied.waitingRequest();
    if (request != null) {
      show(Labels.waiting(t("Sent for approval"), applied.team(), request));
      return;
    }
    opened = inForce.get();
    Notification.show(t("Applied to %s.", applied.team()));
    afterApply.accept(applied);
  }
}
