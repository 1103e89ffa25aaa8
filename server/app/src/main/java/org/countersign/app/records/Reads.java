package org.countersign.app.records;

import org.countersign.app.people.Caller;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.records.Read.Via;
import org.countersign.core.records.Read.What;
import org.jspecify.annotations.Nullable;

/**
 * Writes the read record, in the transaction that reads: without its line, nothing is handed out.
 * The time is the database's, so that all replicas write by one clock.
 */
public final class Reads {
  /** Pages ask again every second. So only an export gets a new line within the hour. */
  private static final String INSERT =
      """
      insert into read_record (person_id, via, what, team_id, subject, detail)
      select * from (values (?::uuid, ?, ?, ?::uuid, ?, ?)) new (person_id, via, what, team_id, subject, detail)
      where ? or not exists (
        select from read_record old
        where old.at > now() - interval '1 hour' and old.team_id is not distinct from new.team_id
          and (old.person_id, old.via, old.what, old.subject, old.detail)
            = (new.person_id, new.via, new.what, new.subject, new.detail))
      """;

  private Reads() {}

  /** {@code subject} is an id, and never words that somebody typed. */
  public static void note(Tx tx, Caller caller, What what, @Nullable TeamId team, String subject) {
    note(tx, caller, what, team, subject, "");
  }

  public static void note(
      Tx tx, Caller caller, What what, @Nullable TeamId team, String subject, String detail) {
    TokenLimits limits = caller.limits();
    Via via = limits == null ? Via.SIGN_IN : limits.service() ? Via.SERVICE_TOKEN : Via.NAMED_TOKEN;
    tx.update(
        INSERT,
        caller.person(),
        via.name(),
        what.name(),
        team == null ? null : team.team(),
        subject,
        detail,
        what.isExport());
  }
}
