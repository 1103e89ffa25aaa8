package org.countersign.app.guard;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.guard.CallView.State;
import org.countersign.core.guard.ShownCall;
import org.countersign.core.text.Printable;

/** A call's row and its ledger entries, which change together under the team's lock. */
@Service
public final class CallRecords {
  private static final String OPEN =
      "(state is null or state = 'WAITING' or (sent and not sent_recorded))";

  private final Database database;
  private final Ledger ledger;
  private final WrappingKeys keys;
  private final Clock clock;

  @Inject
  CallRecords(Database database, Ledger ledger, WrappingKeys keys, Clock clock) {
    this.database = database;
    this.ledger = ledger;
    this.keys = keys;
    this.clock = clock;
  }

  /**
   * For whoever watches the run, in a transaction without the team's lock. What is new is recorded
   * after it. Returns whether a call is open.
   */
  public boolean attend(Tx tx, Lease lease, UUID run) {
    List<Boolean> due =
        tx.list(
            "select state is null or sent or abandoned or expires_at <= ? from tool_call where run_id = ? and "
                + OPEN,
            row -> row.getBoolean(1),
            clock.instant(),
            run);
    if (due.contains(true)) {
      tx.afterCommit(() ->
          database.run(
              lease.team().organisation(),
              next -> catchUp(next, ledger.lock(next, lease.team()), lease.chain(), run, false)));
    }
    return !due.isEmpty();
  }

  /** Before the run's last entry: records what is new, and withdraws what still waits. */
  public void close(Tx tx, LockedLedger locked, String chain, UUID run) {
    catchUp(tx, locked, chain, run, true);
  }

  private void catchUp(Tx tx, LockedLedger locked, String chain, UUID run, boolean ends) {
    for (CallRow row :
        CallRow.where(tx, "c.run_id = ? and (c.state is null or c.state = 'WAITING')", run)) {
      boolean held = row.question().expiresAt() != null;
      if (row.state() == null) {
        record(tx, locked, chain, row, held ? State.WAITING : State.DENIED, Authority.SERVER);
      }
      row.lapse(clock.instant())
          .or(() -> Optional.of(State.WITHDRAWN).filter(_ -> ends))
          .filter(_ -> held)
          .ifPresent(state -> record(tx, locked, chain, row, state, Authority.SERVER));
    }
    for (CallRow row : CallRow.where(tx, "c.run_id = ? and c.sent and not c.sent_recorded", run)) {
      locked.append(chain, "call-sent", Authority.SERVER, facts(row));
      tx.update("update tool_call set sent_recorded = true where id = ?", row.question().id());
    }
  }

  /** The task of the team's call with this id. */
  public static String taskOf(Tx tx, TeamId team, String id) {
    return find(tx, team, id).task();
  }

  /**
   * Records a person's answer, for which the authority has given leave, and returns the call's id.
   */
  public String decide(LockedTeam team, String chain, String id, boolean allow, String actor) {
    Tx tx = team.tx();
    CallRow row = find(tx, team.id(), id);
    State state =
        row.state() == State.WAITING
            ? row.lapse(clock.instant()).orElse(State.WAITING)
            : Objects.requireNonNull(row.state());
    Question question = row.question();
    if (state != State.WAITING) {
      throw Refusal.refused(
          "call-closed",
          "The call %s waits for no decision: it is %s.".formatted(question.id(), state.word()),
          "If the bot still needs it, it asks again.");
    }
    if (allow) {
      if (content(row, keys).isEmpty()) {
        throw Refusal.refused(
            "call-altered",
            "The call %s is not stored as the gateway wrote it.".formatted(question.id()),
            "Deny it, and find out who changed the database.");
      }
      Wrapped leave = question.leave(keys);
      tx.update(
          "update tool_call set leave_key_id = ?, leave_seal = ? where id = ?",
          leave.keyId(),
          leave.bytes(),
          question.id());
    }
    record(tx, team.ledger(), chain, row, allow ? State.ALLOWED : State.DENIED, actor);
    return question.id();
  }

  /** Once the task has ended, nobody has to judge its calls any more. */
  public static void forgetOfTask(Tx tx, UUID task) {
    tx.update(
        "update tool_call set key_id = null, wrapped = null where run_id in (select id from run where owner_id = ?)",
        task);
  }

  public static void forgetOfRun(Tx tx, UUID run) {
    tx.update("update tool_call set key_id = null, wrapped = null where run_id = ?", run);
  }

  /** Empty once it is forgotten, and if the row was changed. */
  static Optional<ShownCall> content(CallRow row, WrappingKeys keys) {
    try {
      return Optional.ofNullable(row.content()).map(content -> row.question().open(keys, content));
    } catch (Refusal altered) {
      return Optional.empty();
    }
  }

  private static CallRow find(Tx tx, TeamId team, String id) {
    String exact =
        Printable.storable(id).strip().toLowerCase(Locale.ROOT).replaceFirst("^tc", "TC");
    return CallRow.where(
            tx, "r.team_id = ? and c.id = ? and c.state is not null", team.team(), exact)
        .stream()
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "call-unknown",
                "The team has no call %s.".formatted(Printable.quoted(id)),
                "Give its whole id, as `countersign call list` prints it."));
  }

  private static Map<String, Object> facts(CallRow row) {
    Question question = row.question();
    Map<String, Object> data = new HashMap<>();
    data.put("call", question.id());
    data.put("run", question.run().toString());
    data.put("bot", row.bot());
    data.put("rules", question.ruleIds());
    data.put("digest", question.digest());
    return data;
  }

  private void record(
      Tx tx, LockedLedger locked, String chain, CallRow row, State state, String actor) {
    Question question = row.question();
    Map<String, Object> data = facts(row);
    if (state == State.WAITING) {
      data.put("expires", String.valueOf(question.expiresAt()));
    }
    locked.append(chain, state.kind(), actor, data);
    tx.update(
        "update tool_call set state = ?, decided_by = ?, decided_at = ?::timestamptz where id = ?",
        state.name(),
        actor.equals(Authority.SERVER) ? null : actor,
        state == State.WAITING ? null : clock.instant(),
        question.id());
  }
}
