package org.countersign.app.issue;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;
import org.jspecify.annotations.Nullable;

/** What people see of their forges' issues, and do about them. */
@Service
public final class Issues {
  private static final Act LEADING = new Act.Hold(TeamRole.LEAD);

  private final Database database;
  private final Decisions decisions;
  private final IssueLooks looks;

  @Inject
  Issues(Database database, Decisions decisions, IssueLooks looks) {
    this.database = database;
    this.decisions = decisions;
    this.looks = looks;
  }

  public IssuesView list(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          List<IssuesView.Source> sources = sources(tx, team);
          return new IssuesView(
              sources.stream().anyMatch(each -> each.webhookSecret() != null)
                  ? ForgeHooks.pathOf(team)
                  : null,
              decisions.decide(decisions.standing(tx, team), caller.actor(), LEADING).isEmpty(),
              sources,
              IssueRows.newest(tx, team));
        });
  }

  /** Asks each forge now. What that runs into is in its repository's {@code problem}. */
  public IssuesView look(Caller caller, String teamName) {
    TeamId team = database.call(caller.organisation(), tx -> lead(tx, caller, teamName).id());
    database.call(caller.organisation(), tx -> sources(tx, team)).stream()
        .filter(source -> source.label() != null)
        .forEach(source -> looks.look(team, source.repository()));
    return list(caller, teamName);
  }

  /** Forgets that the issue has had its draft, and looks now. */
  public IssuesView again(Caller caller, String teamName, @Nullable String named, long number) {
    WatchRows.Due due =
        database.call(
            caller.organisation(),
            tx -> {
              LockedTeam team = lead(tx, caller, teamName);
              RepositorySpec repository = team.policy().repository(named);
              String name = repository.name();
              team.require(caller.actor(), new Act.Submit(Subject.ofRepository(name)));
              ForgeSpec forge = repository.forge();
              IssueRows rows =
                  new IssueRows(tx, team.id(), name, forge == null ? "" : forge.project());
              requireRepeatable(rows.find(number), number);
              rows.forget(number);
              team.ledger()
                  .append(
                      IssueLooks.chain(name),
                      "issue-repeated",
                      caller.actor(),
                      Map.of("repository", name, "issue", number));
              return new WatchRows.Due(team.id(), name);
            });
    looks.look(due.team(), due.repository());
    return list(caller, teamName);
  }

  private static void requireRepeatable(Optional<IssuesView.Line> found, long number) {
    IssuesView.Line line =
        found
            .filter(IssuesView.Line::listed)
            .orElseThrow(() ->
                Refusal.notFound(
                    "issue-unknown",
                    "The last look found no open issue #%d with the label.".formatted(number),
                    "Label it in the forge, and look again."));
    if (line.state() == IssuesView.State.OPEN) {
      throw Refusal.refused(
          "draft-open", "Its draft %s is still open.".formatted(line.draft()), "Drop that first.");
    }
  }

  /** For the team's leads. */
  public static List<InboxItem> inbox(
      Tx tx, TeamId team, String teamName, Standing standing, Caller caller) {
    return IssueRows.waiting(tx, team).stream()
        .filter(
            line -> Authority.decide(standing, caller.actor(), LEADING, line.seenAt()).isEmpty())
        .map(line ->
            new InboxItem(
                InboxItem.Need.CONFIRM_DRAFT,
                teamName,
                Objects.requireNonNull(line.draft()),
                line.objective(),
                line.seenAt()))
        .toList();
  }

  private LockedTeam lead(Tx tx, Caller caller, String teamName) {
    LockedTeam team = decisions.lock(tx, caller, teamName);
    team.require(caller.actor(), LEADING);
    return team;
  }

  private List<IssuesView.Source> sources(Tx tx, TeamId team) {
    return decisions.policy(tx, team).repositories().stream()
        .flatMap(repository ->
            Stream.ofNullable(repository.forge())
                .flatMap(
                    forge -> new WatchRows(tx, team).source(repository.name(), forge).stream()))
        .toList();
  }
}
