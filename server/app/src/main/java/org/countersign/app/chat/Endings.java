package org.countersign.app.chat;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.gateway.LeadCalls;
import org.countersign.app.jobs.Lease;
import org.countersign.app.jobs.RunQueue;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Tx;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.chat.Turn;
import org.countersign.core.task.RunView;
import org.countersign.core.text.Printable;

/** Ends turns, under the team's lock. Whatever job is at work on one is fenced off. */
@Service
public final class Endings {
  private final RunRecords runs;
  private final RunQueue queue;
  private final Clock clock;

  @Inject
  Endings(RunRecords runs, RunQueue queue, Clock clock) {
    this.runs = runs;
    this.queue = queue;
    this.clock = clock;
  }

  /** Ends the team's turns that a halt covers. */
  public void stopHalted(LockedTeam team) {
    for (TurnRow turn :
        TurnRow.where(team.tx(), "team_id = ? and ended_at is null", team.id().team())) {
      team.decide(Authority.SERVER, new Act.Proceed(turn.subject()))
          .ifPresent(
              halted -> end(team, turn.id(), Authority.SERVER, Turn.State.HALTED, halted.reason()));
    }
  }

  void end(LockedTeam team, UUID id, String actor, Turn.State state, String reason) {
    Tx tx = team.tx();
    Lease.cut(tx, id);
    queue.withdraw(tx, id);
    TurnRow turn = TurnRow.of(tx, id);
    runs.giveUp(
        tx,
        team.ledger(),
        turn.chain(),
        id,
        switch (state) {
          case STOPPED -> RunView.Status.CANCELLED;
          case HALTED -> RunView.Status.HALTED;
          default -> RunView.Status.LOST;
        });
    LeadCalls.clear(tx, id);
    tx.update(
        "update chat_turn set state = ?, reason = case when salt is null then '' else ? end, ended_at = ? where id = ?",
        state.name(),
        Printable.storable(reason),
        clock.instant(),
        id);
    team.ledger()
        .append(
            turn.chain(),
            "lead-ended",
            actor,
            Map.of("state", state.word(), "digest", turn.digest(turn.view().reply())));
  }
}
