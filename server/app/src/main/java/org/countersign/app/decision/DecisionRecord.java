package org.countersign.app.decision;

import static org.countersign.app.decision.DecisionRows.number;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.People;
import org.countersign.app.task.Receipts;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.decision.DecisionView.Advice;
import org.countersign.core.decision.DecisionView.Source;
import org.countersign.core.decision.DecisionView.State;
import org.countersign.core.flow.Command;
import org.countersign.core.ledger.Chains;
import org.jspecify.annotations.Nullable;

/** Writes each change of a decision to its task's chain and to its row. */
public record DecisionRecord(LockedTeam team) {
  /** The kind of the entry that says what was decided. */
  public static final String MADE = "decision-made";

  public DecisionRows rows() {
    return new DecisionRows(team.tx(), team.id());
  }

  public DecisionView open(
      String task, String bot, Source source, String question, List<String> options) {
    // A step that has run again puts its question anew.
    withdrawOpen(task, Authority.SERVER);
    Instant now = team.decisions().now();
    UUID id = team.id().team();
    DecisionView decision =
        rows()
            .find(
                team.tx()
                    .one(
                        """
                        insert into decision (team_id, number, task_number, source, state, question, options, created_at, updated_at)
                        values (?, (select coalesce(max(number), 0) + 1 from decision where team_id = ?), ?, ?, 'OPEN', ?, ?, ?, ?)
                        returning number
                        """,
                        row -> row.getString(1),
                        id,
                        id,
                        number(task),
                        source.name(),
                        question,
                        Json.write(options),
                        now,
                        now));
    append(
        decision,
        "decision-opened",
        "bot:" + bot,
        Map.of("source", source.word()),
        Map.of("question", question, "options", String.join("\n", options)));
    return decision;
  }

  public void refer(DecisionView decision, String task) {
    set(decision, "advice_task = ?", number(task));
    append(decision, "decision-referred", Authority.SERVER, Map.of("advice_task", task), Map.of());
  }

  /** The entry names the bot, so that a halt on it covers the task. */
  public void advise(DecisionView decision, Advice advice) {
    set(
        decision,
        "bot = ?, advised = ?, reason = ?, risk = ?, reversible = ?",
        advice.bot(),
        advice.option(),
        advice.reason(),
        advice.risk(),
        advice.reversible());
    append(
        decision,
        "decision-advised",
        "bot:" + advice.bot(),
        Map.of("bot", advice.bot(), "option", advice.option(), "reversible", advice.reversible()),
        Map.of("reason", advice.reason(), "risk", advice.risk()));
  }

  /** Says why it waits for a person. */
  public void note(DecisionView decision, String note) {
    set(decision, "note = ?", note);
  }

  /** Without an option, the words are the answer. With one, they add to it. */
  public void decide(DecisionView decision, String actor, @Nullable Integer option, String words) {
    String answer =
        option == null ? words : (decision.options().get(option - 1) + "\n" + words).strip();
    set(
        decision,
        "state = 'DECIDED', note = '', chosen = ?, answer = ?, decided_by = ?",
        option,
        answer,
        actor);
    Map<String, Object> data = new HashMap<>(Map.of("automatic", People.idOf(actor).isEmpty()));
    if (option != null) {
      data.put("option", option);
    }
    append(decision, MADE, actor, data, Map.of("answer", answer));
    remember(decision);
  }

  /** Keeps a task's decisions in step with what a person has done to the task itself. */
  public void follow(String task, String actor, Command.Append entry) {
    switch (entry.kind()) {
      case "answered" ->
          rows()
              .openOf(task)
              .ifPresent(
                  open -> decide(open, actor, null, entry.texts().getOrDefault("answer", "")));
      // More hosts wake a worker that has asked, and its question is then gone.
      case "cancelled", "hosts-allowed" -> withdrawOpen(task, actor);
      case "changes-requested" ->
          rows().ofTask(task).stream()
              .filter(each ->
                  each.state() == State.OPEN
                      || (each.state() == State.DECIDED && each.source() == Source.TASK))
              .forEach(each -> withdraw(each, actor));
      default -> {}
    }
  }

  public void withdrawOpen(String task, String actor) {
    rows().openOf(task).ifPresent(open -> withdraw(open, actor));
  }

  public void erase(String task) {
    team.tx()
        .update(
            "update decision set question = '', options = '[]', reason = '', risk = '', answer = '', note = '' where team_id = ? and task_number = ?",
            team.id().team(),
            number(task));
  }

  private void withdraw(DecisionView decision, String actor) {
    set(decision, "state = ?, note = ''", State.WITHDRAWN.name());
    append(decision, "decision-withdrawn", actor, Map.of(), Map.of());
    remember(decision);
  }

  private void remember(DecisionView changed) {
    Receipts.follow(team.tx(), team.id(), rows().find(changed.id()));
  }

  private void set(DecisionView decision, String columns, @Nullable Object... values) {
    List<@Nullable Object> all = new ArrayList<>(Arrays.asList(values));
    all.addAll(List.of(team.decisions().now(), team.id().team(), number(decision.id())));
    team.tx()
        .update(
            "update decision set " + columns + ", updated_at = ? where team_id = ? and number = ?",
            all.toArray());
  }

  private void append(
      DecisionView decision,
      String kind,
      String actor,
      Map<String, ?> data,
      Map<String, String> texts) {
    Map<String, Object> members = new HashMap<>(data);
    members.put("decision", decision.id());
    team.ledger().append(Chains.task(decision.task()), kind, actor, members, texts);
  }
}
