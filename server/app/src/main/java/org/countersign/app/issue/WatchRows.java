package org.countersign.app.issue;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** The table of the repositories whose forge is asked for issues, or has a webhook. */
public record WatchRows(Tx tx, TeamId team) {
  /** However many deliveries come, the forge is asked no more often than this. */
  static final Duration GAP = Duration.ofSeconds(10);

  /** A stranger causes one write in this time at most. */
  private static final Duration REFUSALS_APART = Duration.ofSeconds(10);

  private static final String THIS = " where team_id = ? and repository = ?";

  record Due(TeamId team, String repository) {}

  /** In the transaction that puts the policy in force. */
  public void follow(TeamSpec policy, Instant now) {
    Set<String> gone =
        new HashSet<>(
            tx.list(
                "select repository from forge_watch where team_id = ?",
                row -> row.getString(1),
                team.team()));
    for (RepositorySpec repository : policy.repositories()) {
      ForgeSpec forge = repository.forge();
      if (forge == null || (forge.issueLabel() == null && forge.webhookSecret() == null)) {
        continue;
      }
      Duration poll = forge.issuePoll();
      gone.remove(repository.name());
      tx.update(
          """
          insert into forge_watch (team_id, repository, poll_seconds, due_at) values (?, ?, ?, ?)
          on conflict (organisation_id, team_id, repository) do update
          set (poll_seconds, due_at, problem) = (excluded.poll_seconds, excluded.due_at, null)
          """,
          team.team(),
          repository.name(),
          poll == null ? null : (int) poll.toSeconds(),
          poll == null ? null : now);
    }
    gone.forEach(name -> tx.update("delete from forge_watch" + THIS, team.team(), name));
  }

  /** One that is due, whose next look it sets at once, so that no other server takes it. */
  static Optional<Due> claim(Tx tx, Instant dueBy, Instant now) {
    return tx.first(
        """
        update forge_watch set looked_at = ?, due_at = ?::timestamptz + make_interval(secs => poll_seconds)
        where (team_id, repository) = (select team_id, repository from forge_watch where due_at <= ?
          order by due_at limit 1 for update skip locked)
        returning team_id, repository
        """,
        row ->
            new Due(new TeamId(tx.organisation(), row.getObject(1, UUID.class)), row.getString(2)),
        now,
        now,
        dueBy);
  }

  void looked(String repository, @Nullable String problem, Instant now) {
    tx.update(
        "update forge_watch set looked_at = ?, problem = ?" + THIS,
        now,
        problem,
        team.team(),
        repository);
  }

  void delivered(String repository, String event, Instant now) {
    tx.update(
        "update forge_watch set delivered_at = ?, event = ?" + THIS,
        now,
        event,
        team.team(),
        repository);
  }

  void lookSoon(String repository, Instant now) {
    tx.update(
        "update forge_watch set due_at = least(due_at, greatest(?, looked_at + make_interval(secs => ?)))"
            + THIS
            + " and due_at is not null",
        now,
        GAP.toSeconds(),
        team.team(),
        repository);
  }

  void refused(Instant now) {
    tx.update(
        "update forge_watch set refused_at = ? where team_id = ? and (refused_at is null or refused_at < ?)",
        now,
        team.team(),
        now.minus(REFUSALS_APART));
  }

  boolean isEmpty() {
    return tx.first("select 1 from forge_watch where team_id = ?", _ -> true, team.team())
        .isEmpty();
  }

  Optional<IssuesView.Source> source(String repository, ForgeSpec forge) {
    return tx.first(
        "select looked_at, problem, delivered_at, event, refused_at from forge_watch" + THIS,
        row ->
            new IssuesView.Source(
                repository,
                forge.project(),
                forge.issueLabel(),
                forge.webhookSecret(),
                time(row, 1),
                row.getString(2),
                time(row, 3),
                row.getString(4),
                time(row, 5)),
        team.team(),
        repository);
  }

  private static @Nullable Instant time(ResultSet row, int column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }
}
