package org.countersign.console.team;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.app.authority.Requests;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.app.people.Caller;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.HaltTarget;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.request.Asked;
import org.countersign.console.request.Labels;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RequestView;
import org.countersign.core.team.Applied;

/** What a team has, and what it still needs before its first task. */
@Dependent
@Route(value = "teams/:team/settings", layout = Frame.class)
public final class SettingsPage extends Page {
  private static final long serialVersionUID = 1L;

  private record SecretLine(TeamView.Secret secret, List<RequestView> waiting) {}

  private final Teams teams;
  private final Requests requests;
  private final TeamChanges changes;
  private final SecretChanges secrets;
  private final RepositoryChecks checks;
  private final HarnessInstalls harnesses;

  @Inject
  SettingsPage(
      Teams teams,
      Requests requests,
      TeamChanges changes,
      SecretChanges secrets,
      RepositoryChecks checks,
      HarnessInstalls harnesses) {
    this.teams = teams;
    this.requests = requests;
    this.changes = changes;
    this.secrets = secrets;
    this.checks = checks;
    this.harnesses = harnesses;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    String key = teams.ledgerKey(caller, team).strip();

    Live<String> repositories =
        new Live<>(
            "rows",
            name ->
                new RepositoryRow(checks, caller, team, name, halt(Halt.Scope.REPOSITORY, name)));
    Live<TeamView.Bot> bots = new Live<>("rows", this::bot);
    Live<SecretLine> secretRows =
        new Live<>(
            "rows",
            line ->
                new SecretRow(
                    line.secret(),
                    line.waiting(),
                    value -> {
                      Changed changed = secrets.set(caller, team, line.secret().name(), value);
                      refresh();
                      return changed;
                    }));
    Live<String> waitingFiles =
        new Live<>(
            "stack tight", id -> Labels.waiting("A new team file waits for approval", team, id));
    Paragraph noSecret = Texts.hint("The team file names no secret.");
    Live<HarnessRow> installs =
        new Live<>("rows", row -> row.show(harnesses, caller, this::refresh));
    Consumer<Applied> afterApply =
        applied -> {
          if (applied.team().equals(team)) {
            refresh();
          } else {
            UI.getCurrent().navigate(Links.settings(applied.team()));
          }
        };

    TeamFileEditor editor = new TeamFileEditor(changes, teams.definition(caller, team), afterApply);
    boolean mayAct = SignedIn.isOnRosterOf(team);
    Stream.of(repositories, bots, secretRows, installs, editor)
        .forEach(part -> part.setEnabled(mayAct));
    addClassName("narrow");
    add(
        Boxes.heading(
            "Settings of " + team,
            "Repositories, bots and the names of secrets come from the team file below."),
        waitingFiles,
        Boxes.panel(
            "Repositories",
            Texts.hint(
                "A check runs setup and gate on the base with no bot, so a broken gate costs no tokens."),
            repositories),
        Boxes.panel("Bots", bots),
        Boxes.panel(
            "Secrets",
            Texts.hint("A value can be replaced, but never read back. No bot sees it."),
            secretRows,
            noSecret),
        Boxes.panel(
            "Harnesses",
            Texts.hint("Installed once for all teams, from npm, at a pinned version."),
            installs),
        Boxes.panel("Team file", editor),
        Boxes.panel(
            "Ledger key",
            Texts.hint(
                "The public key that checks this team's evidence. Give it to your auditors ahead of time, by a channel that they trust."),
            Boxes.copyable("the ledger key", key),
            Boxes.row(Links.download("Download the team's key", team + ".key", () -> key + "\n"))));
    keepFresh(() -> {
      TeamView view = teams.get(caller, team);
      repositories.showAll(view.repositories());
      repositories.getChildren().map(RepositoryRow.class::cast).forEach(RepositoryRow::refresh);
      bots.showAll(view.bots());
      List<RequestView> waiting = waiting(caller, team, Terms.Kind.SECRET);
      secretRows.showAll(view.secrets().stream().map(secret -> line(secret, waiting)).toList());
      waitingFiles.showAll(
          waiting(caller, team, Terms.Kind.POLICY).stream().map(RequestView::id).toList());
      noSecret.setVisible(view.secrets().isEmpty());
      installs.showAll(
          harnesses.list().stream().map(status -> new HarnessRow(status, view.bots())).toList());
    });
    return "Settings · " + team;
  }

  private List<RequestView> waiting(Caller caller, String team, Terms.Kind kind) {
    return requests.list(caller, team, kind, true, Integer.MAX_VALUE).requests();
  }

  private static SecretLine line(TeamView.Secret secret, List<RequestView> waiting) {
    return new SecretLine(
        secret,
        waiting.stream()
            .filter(
                request -> Asked.terms(request, Terms.Secret.class).name().equals(secret.name()))
            .toList());
  }

  private Button halt(Halt.Scope scope, String name) {
    Button halt = Boxes.action("Halt", name, () -> offerHalt(new HaltTarget(scope, name)));
    halt.addThemeVariants(ButtonVariant.LUMO_ERROR);
    return halt;
  }

  private Component bot(TeamView.Bot bot) {
    return Boxes.div(
        "row spread",
        Boxes.row(
            Texts.span("strong", bot.name()),
            Boxes.div(
                "facts",
                new Span("role " + bot.role().word()),
                new Span("harness " + bot.harness().word()))),
        halt(Halt.Scope.BOT, bot.name()));
  }
}
