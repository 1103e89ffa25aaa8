package org.countersign.app.lead;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.lead.DraftView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The table of drafts. A draft has its text only while it is open. */
public record DraftRows(Tx tx, TeamId team) {
  private static final Pattern NAME = Pattern.compile("(?i)(?:D-?)?([0-9]{1,9})");

  record Row(int number, @Nullable UUID person, DraftView view) {}

  Row find(String id) {
    Matcher name = NAME.matcher(id.strip());
    return (name.matches()
            ? where("d.number = ?", Integer.parseInt(name.group(1)))
            : List.<Row>of())
        .stream()
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "draft-unknown",
                    "The team has no draft %s.".formatted(Printable.quoted(id)),
                    "See `countersign draft list`."));
  }

  List<Row> newest(boolean endedToo) {
    return where("(d.state = 'OPEN' or ?)", endedToo);
  }

  List<Row> of(UUID conversation) {
    return where("d.conversation_id = ?", conversation);
  }

  long openOf(UUID person) {
    return tx.one(
        "select count(*) from draft where team_id = ? and person_id = ? and state = 'OPEN'",
        row -> row.getLong(1),
        team.team(),
        person);
  }

  /** Under the team's lock. */
  Row add(Asker asker, Brief brief, Instant now) {
    Asker.Bot bot = asker.bot();
    return find(
        tx.one(
            """
            insert into draft (team_id, number, state, revision, objective, brief, person_id, bot, conversation_id, created_at, updated_at)
            values (?, (select coalesce(max(number), 0) + 1 from draft where team_id = ?), 'OPEN', 1, ?, ?, ?, ?, ?, ?, ?)
            returning number
            """,
            row -> row.getString(1),
            team.team(),
            team.team(),
            brief.objective(),
            brief.text(),
            asker.caller().person(),
            bot == null ? null : bot.name(),
            bot == null ? null : bot.conversation(),
            now,
            now));
  }

  /** Under the team's lock, and for nobody. Returns its id. */
  public String addOfIssue(String issue, Brief brief, Instant now) {
    return tx.one(
        """
        insert into draft (team_id, number, state, revision, objective, brief, issue, created_at, updated_at)
        values (?, (select coalesce(max(number), 0) + 1 from draft where team_id = ?), 'OPEN', 1, ?, ?, ?, ?, ?)
        returning 'D-' || number
        """,
        row -> row.getString(1),
        team.team(),
        team.team(),
        brief.objective(),
        brief.text(),
        issue,
        now,
        now);
  }

  void rewrite(Row draft, Brief brief, Instant now) {
    tx.update(
        "update draft set objective = ?, brief = ?, revision = revision + 1, updated_at = ? where team_id = ? and number = ?",
        brief.objective(),
        brief.text(),
        now,
        team.team(),
        draft.number());
  }

  /** Without a task, it is dropped. */
  void end(Row draft, @Nullable String task, Instant now) {
    tx.update(
        """
        update draft set state = ?, objective = '', brief = '', updated_at = ?, task_number = substr(?, 3)::integer
        where team_id = ? and number = ?
        """,
        (task == null ? DraftView.State.DROPPED : DraftView.State.CONFIRMED).name(),
        now,
        task,
        team.team(),
        draft.number());
  }

  /** Drops it, if this is an open draft's id. The sweep's own entry accounts for that. */
  public static void expire(Tx tx, UUID id) {
    tx.update(
        "update draft set state = 'DROPPED', objective = '', brief = '' where id = ? and state = 'OPEN'",
        id);
  }

  private List<Row> where(String condition, Object value) {
    String teamName = Access.row(tx, team).name();
    String sql =
        """
        select d.number, d.state, d.revision, coalesce(t.objective, d.objective), coalesce(t.brief, d.brief),
          'T-' || d.task_number, d.person_id, d.bot, d.conversation_id, d.created_at, d.updated_at, d.issue
        from draft d left join task t on t.team_id = d.team_id and t.number = d.task_number
        where d.team_id = ? and %s order by d.number desc limit 200
        """
            .formatted(condition);
    return tx.list(sql, row -> read(row, teamName), team.team(), value);
  }

  private Row read(ResultSet row, String teamName) throws SQLException {
    UUID person = row.getObject(7, UUID.class);
    return new Row(
        row.getInt(1),
        person,
        new DraftView(
            "D-" + row.getInt(1),
            teamName,
            DraftView.State.valueOf(row.getString(2)),
            row.getInt(3),
            row.getString(4),
            row.getString(5),
            row.getString(6),
            person == null ? "" : People.find(tx, person).name(),
            row.getString(8),
            row.getObject(9, UUID.class),
            row.getObject(10, OffsetDateTime.class).toInstant(),
            row.getObject(11, OffsetDateTime.class).toInstant(),
            row.getString(12)));
  }
}
