package org.countersign.app.jobs;

import java.util.UUID;
import org.countersign.app.monitoring.Work;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;

/**
 * A job's right to act for a task or a repository check. Taking one fences off the job that held it
 * before. It is taken, ended and relied on under the team's lock.
 *
 * @param chain the owner's chain in the ledger
 */
public record Lease(TeamId team, UUID owner, String chain, UUID token) {
  public static Lease take(Tx tx, TeamId team, UUID owner, String chain) {
    Lease lease = new Lease(team, owner, chain, UUID.randomUUID());
    Work.claimed(owner, chain);
    tx.update(
        """
        insert into lease (owner_id, token) values (?, ?)
        on conflict (organisation_id, owner_id) do update set token = excluded.token
        """,
        owner,
        lease.token);
    return lease;
  }

  public static void end(Tx tx, UUID owner) {
    tx.update("delete from lease where owner_id = ?", owner);
  }

  /** Ends it under a job that may be at work, and tells every replica once this commits. */
  public static void cut(Tx tx, UUID owner) {
    tx.list(
        "delete from lease where owner_id = ? returning pg_notify(?, token::text)",
        _ -> true,
        owner,
        LeaseWatch.CHANNEL);
  }

  /** Cuts those of all the team's tasks, checks and turns of the lead. */
  public static void cutAll(Tx tx, TeamId team) {
    tx.list(
            """
            select owner_id from lease where owner_id in
              (select id from task where team_id = ? union all select id from repository_check where team_id = ?
               union all select id from chat_turn where team_id = ? and ended_at is null)
            """,
            row -> row.getObject(1, UUID.class),
            team.team(),
            team.team(),
            team.team())
        .forEach(owner -> cut(tx, owner));
  }

  /** Whether any job has one, dead or alive. */
  public static boolean isTaken(Tx tx, UUID owner) {
    return tx.first("select from lease where owner_id = ?", _ -> true, owner).isPresent();
  }

  public boolean isHeld(Tx tx) {
    return tx.first("select from lease where owner_id = ? and token = ?", row -> true, owner, token)
        .isPresent();
  }

  /** Like {@link #isHeld}, and keeps it from being taken or ended until the commit. */
  public boolean pin(Tx tx) {
    return tx.first(
            "select from lease where owner_id = ? and token = ? for share",
            row -> true,
            owner,
            token)
        .isPresent();
  }

  public void require(Tx tx) {
    if (!isHeld(tx)) {
      throw new JobAbandoned("The job has lost its lease.");
    }
  }
}
