package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Terms;
import org.countersign.core.ledger.Chains;
import org.countersign.core.request.AuditReport;
import org.countersign.core.signature.Unverifiable;

/** Judges a team's authority chain again, and compares the tables with it. It writes nothing. */
@Service
public final class AuthorityAudit {
  private final Ledger ledger;
  private final Decisions decisions;

  /** The part of a report that concerns authority. */
  public record Result(
      List<String> findings, List<AuditReport.Instrument> instruments, List<String> openHalts) {}

  @Inject
  AuthorityAudit(Ledger ledger, Decisions decisions) {
    this.ledger = ledger;
    this.decisions = decisions;
  }

  public Result check(Tx tx, TeamId team) {
    Map<String, String> rows = Projections.instrumentKinds(tx, team);
    Standing standing;
    try {
      standing = Standing.EMPTY.afterJudging(ledger.chain(tx, team, Chains.AUTHORITY));
    } catch (Refusal | Unverifiable e) {
      String finding =
          e instanceof Refusal refusal ? refusal.reason() : String.valueOf(e.getMessage());
      return new Result(
          List.of(finding), invalid(rows, "The ledger cannot be believed.").toList(), List.of());
    }
    List<AuditReport.Instrument> signed =
        standing.requests().stream()
            .filter(request -> request.terms() instanceof Terms.Instrument)
            .map(request -> judge(tx, team, standing, request))
            .toList();
    signed.forEach(instrument -> rows.remove(instrument.id()));
    return new Result(
        Projections.differences(tx, team, standing),
        Stream.concat(
                signed.stream(),
                invalid(rows, "It is a row in the database, but no signed entry made it."))
            .toList(),
        standing.openHalts().stream().map(Halt::label).toList());
  }

  private AuditReport.Instrument judge(Tx tx, TeamId team, Standing standing, Request request) {
    Optional<Refusal> against =
        Projections.alteration(tx, team, request)
            .or(() -> decisions.decide(standing, Authority.SERVER, new Act.Inspect(request.id())));
    int left = ((Terms.Instrument) request.terms()).maxUses() - request.uses();
    return new AuditReport.Instrument(
        request.id(),
        request.terms().kind().word(),
        against.isEmpty(),
        against
            .map(Refusal::reason)
            .orElse("In force until %s. Uses left: %d.".formatted(request.expiresAt(), left)));
  }

  private static Stream<AuditReport.Instrument> invalid(Map<String, String> kinds, String reason) {
    return kinds.entrySet().stream()
        .map(row -> new AuditReport.Instrument(row.getKey(), row.getValue(), false, reason));
  }
}
