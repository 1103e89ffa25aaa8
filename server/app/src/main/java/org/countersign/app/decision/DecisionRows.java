package org.countersign.app.decision;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.decision.DecisionView.Advice;
import org.countersign.core.decision.DecisionView.Source;
import org.countersign.core.decision.DecisionView.State;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Reads the table of decisions. Tasks are named as in {@code T-7}. */
public record DecisionRows(Tx tx, TeamId team) {
  private static final Pattern NAME = Pattern.compile("(?i)(?:DEC-?)?([0-9]{1,9})");
  private static final String BOT = "bot:";

  public DecisionView find(String id) {
    Matcher name = NAME.matcher(id.strip());
    return (name.matches()
            ? where("number = ?", 1, Integer.parseInt(name.group(1)))
            : List.<DecisionView>of())
        .stream()
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "decision-unknown",
                    "The team has no decision %s.".formatted(Printable.quoted(id)),
                    "See `countersign decision list`."));
  }

  /** Newest first. */
  public List<DecisionView> open() {
    return where("state = 'OPEN'", Integer.MAX_VALUE);
  }

  /** Newest first. {@code after} is the last id of the page before. */
  List<DecisionView> page(@Nullable String after, int most) {
    return where("number < ?", most, after == null ? Integer.MAX_VALUE : number(find(after).id()));
  }

  /** Newest first. */
  public List<DecisionView> ofTask(String task) {
    return where("task_number = ?", Integer.MAX_VALUE, number(task));
  }

  public Optional<DecisionView> openOf(String task) {
    return where("state = 'OPEN' and task_number = ?", 1, number(task)).stream().findFirst();
  }

  public Optional<DecisionView> weighedIn(String task) {
    return where("advice_task = ?", 1, number(task)).stream().findFirst();
  }

  public List<DecisionView> decidedSince(Instant since, int most) {
    return where("state = 'DECIDED' and updated_at >= ?", most, since);
  }

  /** Of a task's or a decision's id. */
  static int number(String id) {
    return Integer.parseInt(id.substring(id.indexOf('-') + 1));
  }

  private List<DecisionView> where(String condition, int most, Object... values) {
    String sql =
        "select * from decision where team_id = ? and %s order by number desc limit %d"
            .formatted(condition, most);
    return tx.list(
        sql, this::read, Stream.concat(Stream.of(team.team()), Stream.of(values)).toArray());
  }

  private DecisionView read(ResultSet row) throws SQLException {
    String bot = row.getString("bot");
    String by = row.getString("decided_by");
    String adviceTask = row.getString("advice_task");
    boolean automatic = by != null && by.startsWith(BOT);
    return new DecisionView(
        "DEC-" + row.getInt("number"),
        Access.row(tx, team).name(),
        "T-" + row.getInt("task_number"),
        Source.valueOf(row.getString("source")),
        State.valueOf(row.getString("state")),
        row.getString("question"),
        List.of(Json.read(row.getString("options"), String[].class)),
        adviceTask == null ? null : "T-" + adviceTask,
        bot == null
            ? null
            : new Advice(
                bot,
                row.getInt("advised"),
                row.getString("reason"),
                row.getString("risk"),
                row.getBoolean("reversible")),
        row.getString("note"),
        row.getObject("chosen", Integer.class),
        row.getString("answer"),
        by == null ? null : automatic ? by.substring(BOT.length()) : People.nameOf(tx, by),
        automatic,
        row.getObject("created_at", OffsetDateTime.class).toInstant(),
        row.getObject("updated_at", OffsetDateTime.class).toInstant());
  }
}
