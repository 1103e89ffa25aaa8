package org.countersign.app.issue;

import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.forge.Forge;
import org.countersign.app.forge.Forges;
import org.countersign.app.issue.IssueRows.Seen;
import org.countersign.app.jobs.Chore;
import org.countersign.app.lead.DraftRows;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.brief.Brief;
import org.countersign.core.issue.IssueBrief;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;
import org.jspecify.annotations.Nullable;

/**
 * Asks the forges for their labelled issues, and makes one draft of each. This is the only way in:
 * a webhook's delivery just brings the next look forward.
 */
@Service
public final class IssueLooks {
  static final int MOST_WAITING = 50;

  private static final Duration ROUND = Duration.ofSeconds(5);

  /** Refused ones take no room, and scanning them takes time. */
  private static final int MOST_IN_ONE_LOOK = 100;

  /** An exemption must hold again when the draft is confirmed. */
  private static final String SCANNED_AS = "brief";

  private record Known(
      RepositorySpec repository,
      ForgeSpec forge,
      String label,
      Map<Long, Seen> seen,
      String exempted) {}

  private final Chore chore = new Chore("forge-issues");
  private final Database database;
  private final Decisions decisions;
  private final Forges forges;
  private final TextScans scans;

  @Inject
  IssueLooks(Database database, Decisions decisions, Forges forges, TextScans scans) {
    this.database = database;
    this.decisions = decisions;
    this.forges = forges;
    this.scans = scans;
  }

  public void start() {
    chore.repeat(ROUND, ROUND, () -> database.organisations().forEach(this::lookWhereDue));
  }

  public void stop() {
    chore.stop();
  }

  /** What the timer does for one organisation. */
  public void lookWhereDue(UUID organisation) {
    Instant began = decisions.now();
    while (!chore.isStopped()) {
      WatchRows.Due due =
          database
              .call(organisation, tx -> WatchRows.claim(tx, began, decisions.now()))
              .orElse(null);
      if (due == null) {
        return;
      }
      chore.attempt(() -> look(due.team(), due.repository()));
    }
  }

  /** What it runs into is kept as the repository's problem. */
  void look(TeamId team, String repository) {
    Instant began = decisions.now();
    String problem = attempt(team, repository);
    database.run(
        team.organisation(), tx -> new WatchRows(tx, team).looked(repository, problem, began));
  }

  private @Nullable String attempt(TeamId team, String repository) {
    try {
      database
          .call(team.organisation(), tx -> known(tx, team, repository))
          .ifPresent(known ->
              take(team, known, forges.open(team, known.repository()).issues(known.label())));
      return null;
    } catch (Refusal refusal) {
      return refusal.getMessage();
    }
  }

  private Optional<Known> known(Tx tx, TeamId team, String name) {
    RepositorySpec repository = decisions.policy(tx, team).repository(name);
    ForgeSpec forge = repository.forge();
    if (forge == null || forge.issueLabel() == null) {
      return Optional.empty();
    }
    Standing standing = decisions.standing(tx, team);
    decisions.require(standing, Authority.SERVER, proceed(name));
    return Optional.of(
        new Known(
            repository,
            forge,
            forge.issueLabel(),
            new IssueRows(tx, team, name, forge.project())
                .all().stream().collect(Collectors.toMap(Seen::number, Function.identity())),
            new TreeSet<>(standing.exempted().keySet()).toString()));
  }

  private void take(TeamId team, Known known, List<Forge.Issue> issues) {
    Set<Long> listed = issues.stream().map(Forge.Issue::number).collect(Collectors.toSet());
    database.run(
        team.organisation(),
        tx ->
            known.seen().values().stream()
                .filter(seen -> seen.listed() != listed.contains(seen.number()))
                .sorted(Comparator.comparingLong(Seen::number))
                .forEach(seen -> rows(tx, team, known).list(seen.number(), !seen.listed())));
    issues.stream()
        .filter(issue -> {
          Seen seen = known.seen().get(issue.number());
          return seen == null
              || (seen.digest() != null && !seen.digest().equals(digest(known, issue)));
        })
        .sorted(Comparator.comparingLong(Forge.Issue::number))
        .limit(MOST_IN_ONE_LOOK)
        .forEach(issue ->
            database.run(team.organisation(), tx -> draft(decisions.lock(tx, team), known, issue)));
  }

  private void draft(LockedTeam team, Known known, Forge.Issue issue) {
    String repository = known.repository().name();
    team.require(Authority.SERVER, proceed(repository));
    IssueRows rows = rows(team.tx(), team.id(), known);
    Optional<IssuesView.Line> before = rows.find(issue.number());
    if (before.filter(line -> line.draft() != null).isPresent()) {
      return;
    }
    if (IssueRows.waiting(team.tx(), team.id()).size() >= MOST_WAITING) {
      throw Refusal.refused(
          "too-many-drafts",
          "%d drafts of issues are open, and further issues wait.".formatted(MOST_WAITING),
          "Confirm or drop some of them.");
    }
    Map<String, Object> data =
        new HashMap<>(Map.of("repository", repository, "issue", issue.number()));
    Brief brief;
    try {
      brief = scanned(team, known, issue);
    } catch (Refusal refusal) {
      rows.refused(
          issue, String.valueOf(refusal.getMessage()), digest(known, issue), decisions.now());
      // Only the first, so that its author cannot fill the ledger by editing it.
      if (before.isEmpty()) {
        data.put("code", refusal.code());
        team.ledger().append(chain(repository), "issue-refused", Authority.SERVER, data);
      }
      return;
    }
    String draft =
        new DraftRows(team.tx(), team.id())
            .addOfIssue(known.forge().project() + "#" + issue.number(), brief, decisions.now());
    rows.drafted(issue, draft, decisions.now());
    data.putAll(Map.of("draft", draft, "revision", 1));
    team.ledger().append("draft:" + draft, "draft-made", Authority.SERVER, data);
  }

  /** Also as it was written, since the brief spells out hidden characters and may be cut. */
  private Brief scanned(LockedTeam team, Known known, Forge.Issue issue) {
    String text = text(issue);
    Brief brief =
        IssueBrief.of(
            known.repository().name(),
            known.forge().issuePaths(),
            issue.number(),
            issue.title(),
            text);
    var _ = scans.scan(team, SCANNED_AS, text + "\n\n" + brief.text()).admitFromBot(team);
    return brief;
  }

  private static String text(Forge.Issue issue) {
    return "%s\nOpened by %s\n\n%s".formatted(issue.title(), issue.author(), issue.body());
  }

  /** A refused issue is judged again once it is edited, or the exemptions or Paths have changed. */
  private static String digest(Known known, Forge.Issue issue) {
    return Sha256.hex(known.exempted() + known.forge().issuePaths() + text(issue));
  }

  static String chain(String repository) {
    return "issues:" + repository;
  }

  private static Act proceed(String repository) {
    return new Act.Proceed(Subject.ofRepository(repository));
  }

  private static IssueRows rows(Tx tx, TeamId team, Known known) {
    return new IssueRows(tx, team, known.repository().name(), known.forge().project());
  }
}
