package org.countersign.app.chat;

import java.util.UUID;
import org.countersign.app.gateway.LeadCalls;
import org.countersign.app.jobs.Lease;
import org.countersign.app.run.RunLog;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;

/** Takes the texts of turns away. Their entries keep digests, which then say nothing. */
public final class ChatTexts {
  private ChatTexts() {}

  /** How many of a person's turns in the team still have their texts. */
  public static long count(Tx tx, TeamId team, UUID person) {
    return tx.one(
        "select count(*) from chat_turn where team_id = ? and person_id = ? and salt is not null",
        row -> row.getLong(1),
        team.team(),
        person);
  }

  public static void eraseOf(Tx tx, TeamId team, UUID person) {
    TurnRow.where(tx, "team_id = ? and person_id = ? and salt is not null", team.team(), person)
        .forEach(turn -> erase(tx, turn.id()));
  }

  /** In every team. */
  public static void eraseOf(Tx tx, UUID person) {
    TurnRow.where(tx, "person_id = ? and salt is not null", person)
        .forEach(turn -> erase(tx, turn.id()));
  }

  /** Does nothing for an id that is no turn's. A turn that is open is cut off. */
  public static void erase(Tx tx, UUID turn) {
    if (tx.first("select from chat_turn where id = ?", _ -> true, turn).isPresent()) {
      Lease.cut(tx, turn);
      tx.update(
          "update chat_turn set message = '', reply = '', reason = '', salt = null where id = ?",
          turn);
      LeadCalls.clear(tx, turn);
      RunLog.erase(tx, turn);
    }
  }
}
