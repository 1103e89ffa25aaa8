package org.countersign.app.audit;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.authority.AuthorityAudit;
import org.countersign.app.goal.Goals;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.TaskAudit;
import org.countersign.app.team.Access;
import org.countersign.core.request.AuditReport;

/** {@code ledger audit}. It spends nothing, and works while the team cannot act. */
@Service
public final class Audits {
  /** Each holds a connection for as long as it reads, and all other work needs the rest. */
  private final Semaphore turns = new Semaphore(2, true);

  private final Database database;
  private final Integrity integrity;
  private final AuthorityAudit authority;
  private final TaskAudit tasks;
  private final Goals goals;

  @Inject
  Audits(
      Database database,
      Integrity integrity,
      AuthorityAudit authority,
      TaskAudit tasks,
      Goals goals) {
    this.goals = goals;
    this.database = database;
    this.integrity = integrity;
    this.authority = authority;
    this.tasks = tasks;
  }

  public AuditReport of(Caller caller, String teamName) {
    return of(caller, teamName, () -> true).orElseThrow();
  }

  /** Waits for its turn. It is empty if by then nobody wants it. */
  public Optional<AuditReport> of(Caller caller, String teamName, BooleanSupplier wanted) {
    turns.acquireUninterruptibly();
    try {
      return wanted.getAsBoolean() ? Optional.of(audit(caller, teamName)) : Optional.empty();
    } finally {
      turns.release();
    }
  }

  private AuditReport audit(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          List<String> broken = integrity.check(tx, team);
          AuthorityAudit.Result judged =
              settled(() -> authority.check(tx, team), AuthorityAudit.Result::findings, tx, team);
          Findings findings = new Findings();
          broken.forEach(findings::add);
          judged.findings().forEach(findings::add);
          if (broken.isEmpty()) {
            settled(() -> tasks.differences(tx, team), found -> found, tx, team)
                .forEach(findings::add);
            settled(() -> goals.differences(tx, team), found -> found, tx, team)
                .forEach(findings::add);
          }
          return new AuditReport(
              Access.row(tx, team).name(),
              findings.list().isEmpty(),
              findings.list(),
              judged.instruments(),
              judged.openHalts());
        });
  }

  /**
   * A difference may be an act that committed between two reads, so it counts only if it stays
   * while the team waits.
   */
  private static <T> T settled(
      Supplier<T> check, Function<T, List<String>> findings, Tx tx, TeamId team) {
    T first = check.get();
    if (findings.apply(first).isEmpty()) {
      return first;
    }
    tx.list("select from ledger_head where team_id = ? for no key update", _ -> true, team.team());
    return check.get();
  }
}
