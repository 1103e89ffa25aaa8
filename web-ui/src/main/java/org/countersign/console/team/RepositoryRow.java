package org.countersign.console.team;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import java.util.UUID;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.run.RunList;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.task.RepositoryCheckView;
import org.jspecify.annotations.Nullable;

/** A repository, and the check that was last started here. */
public final class RepositoryRow extends Div {
  private static final long serialVersionUID = 1L;

  private record Outcome(RepositoryCheckView.State state, String reason) {}

  private record Check(UUID id, RunList runs) {}

  private final RepositoryChecks checks;
  private final Caller caller;
  private final String team;
  private final String repository;
  private final Button start = new Button(t("Run check"));
  private final Live<Outcome> outcome = new Live<>("standing", RepositoryRow::draw);
  private final Live<Check> runs = new Live<>("check-runs", Check::runs);
  private @Nullable Check running;

  public RepositoryRow(RepositoryChecks checks, Caller caller, String team, String repository) {
    this(checks, caller, team, repository, Texts.span("strong", repository));
  }

  RepositoryRow(
      RepositoryChecks checks,
      Caller caller,
      String team,
      String repository,
      Component title,
      Component... actions) {
    this.checks = checks;
    this.caller = caller;
    this.team = team;
    this.repository = repository;
    Problem problem = new Problem();
    start.setAriaLabel(t("Run check of %s", repository));
    start.addClickListener(click -> problem.attempt(this::start));
    outcome.getElement().setAttribute("role", "status");
    addClassNames("stack", "tight");
    start.addThemeVariants(ButtonVariant.LUMO_SMALL);
    start.setVisible(SignedIn.isOnRosterOf(team));
    Div buttons = Boxes.row(actions);
    buttons.add(start);
    add(Boxes.div("row spread", title, buttons), problem, outcome, runs);
  }

  public void refresh() {
    Check check = running;
    if (check == null) {
      return;
    }
    RepositoryCheckView view = checks.get(caller, team, check.id());
    outcome.show(new Outcome(view.state(), view.reason()));
    boolean logIsRead = check.runs().show(view.runs());
    boolean ended = view.state() != RepositoryCheckView.State.RUNNING;
    start.setEnabled(ended);
    if (ended && logIsRead) {
      running = null;
    }
  }

  private void start() {
    UUID id = checks.start(caller, team, repository).getFirst().id();
    running =
        new Check(
            id,
            new RunList(
                after -> checks.logs(caller, team, id, after),
                t("For all of it, run: %s", "countersign repo check --team " + team)));
    runs.show(running);
    refresh();
  }

  private static Component draw(Outcome outcome) {
    Tone tone =
        switch (outcome.state()) {
          case RUNNING -> Tone.BUSY;
          case GREEN -> Tone.GOOD;
          case RED, ERROR -> Tone.BAD;
        };
    return new Div(tone.badge(Texts.label(outcome.state())), Texts.prose(told(outcome.reason())));
  }
}
