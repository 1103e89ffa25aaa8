package org.countersign.app.issue;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.forge.Forge;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.issue.IssuesView;
import org.jspecify.annotations.Nullable;

/** The table of the issues that were seen in one repository's project. */
record IssueRows(Tx tx, TeamId team, String repository, String project) {
  private static final String THESE = " where team_id = ? and repository = ? and project = ?";

  /** A refused one has the digest of what was judged. */
  record Seen(long number, boolean listed, @Nullable String digest) {}

  IssueRows {
    project = project.toLowerCase(Locale.ROOT);
  }

  List<Seen> all() {
    return tx.list(
        "select number, listed, digest from forge_issue" + THESE,
        row -> new Seen(row.getLong(1), row.getBoolean(2), row.getString(3)),
        team.team(),
        repository,
        project);
  }

  Optional<IssuesView.Line> find(long number) {
    return lines(
            tx,
            team,
            "i.repository = ? and i.project = ? and i.number = ?",
            repository,
            project,
            number)
        .stream()
        .findFirst();
  }

  void drafted(Forge.Issue issue, String draft, Instant now) {
    put(issue, draft, null, null, now);
  }

  void refused(Forge.Issue issue, String reason, String digest, Instant now) {
    put(issue, null, reason, digest, now);
  }

  private void put(
      Forge.Issue issue,
      @Nullable String draft,
      @Nullable String reason,
      @Nullable String digest,
      Instant now) {
    forget(issue.number());
    tx.update(
        """
        insert into forge_issue (team_id, repository, project, number, url, listed, draft_number, reason, digest, seen_at)
        values (?, ?, ?, ?, ?, true, substr(?, 3)::integer, ?, ?, ?)
        """,
        team.team(),
        repository,
        project,
        issue.number(),
        issue.url().matches("https?://[!-~]{1,500}") ? issue.url() : "",
        draft,
        reason,
        digest,
        now);
  }

  void list(long number, boolean listed) {
    tx.update(
        "update forge_issue set listed = ?" + THESE + " and number = ?",
        listed,
        team.team(),
        repository,
        project,
        number);
  }

  void forget(long number) {
    tx.update(
        "delete from forge_issue" + THESE + " and number = ?",
        team.team(),
        repository,
        project,
        number);
  }

  static List<IssuesView.Line> newest(Tx tx, TeamId team) {
    return lines(tx, team, "true");
  }

  static List<IssuesView.Line> waiting(Tx tx, TeamId team) {
    return lines(tx, team, "d.state = 'OPEN'");
  }

  private static List<IssuesView.Line> lines(
      Tx tx, TeamId team, String condition, Object... values) {
    return tx.list(
        """
        select i.repository, i.number, i.url, coalesce(d.state, 'REFUSED'), i.listed,
          coalesce(t.objective, d.objective, ''), 'D-' || d.number, 'T-' || d.task_number, i.reason, i.seen_at
        from forge_issue i left join draft d on d.team_id = i.team_id and d.number = i.draft_number
          left join task t on t.team_id = d.team_id and t.number = d.task_number
        where i.team_id = ? and %s
        order by d.state is distinct from 'OPEN', i.seen_at desc, i.number desc limit 200
        """
            .formatted(condition),
        row ->
            new IssuesView.Line(
                row.getString(1),
                row.getLong(2),
                row.getString(3),
                IssuesView.State.valueOf(row.getString(4)),
                row.getBoolean(5),
                row.getString(6),
                row.getString(7),
                row.getString(8),
                row.getString(9),
                row.getObject(10, OffsetDateTime.class).toInstant()),
        Stream.concat(Stream.of(team.team()), Stream.of(values)).toArray());
  }
}
