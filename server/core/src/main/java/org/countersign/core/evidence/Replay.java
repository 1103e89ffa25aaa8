package org.countersign.core.evidence;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Consents;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Statements;
import org.countersign.core.authority.Step;
import org.countersign.core.authority.Terms;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.SshKey;

/** Decides again each authority entry that a merge pins, and then the merge itself. */
record Replay(Standing standing, Act.Merge decided, List<org.countersign.core.ledger.Act> grounds) {
  static Replay of(Merge merge, List<Entry> authority) {
    Standing standing = Standing.EMPTY.afterJudging(authority);
    TaskChain chain = new TaskChain(merge.before());
    Act.Merge decided =
        chain.merge(merge.commitAt("head"), merge.commit(), merge.commitAt("base"), merge.mode());
    return new Replay(standing, decided, merge.weigh().grounds());
  }

  /** Empty if the server had leave. */
  List<String> problems(Merge merge) {
    return decided.gaps().isEmpty()
        ? Authority.decide(standing, Authority.SERVER, decided, merge.authorised().time())
            .map(refusal -> "The merge was against the rules. " + refusal.reason())
            .stream()
            .toList()
        : decided.gaps();
  }

  /**
   * The waivers, clearance and consents that the merge rests on, and the accesses that its runs
   * had.
   */
  List<Request> instruments() {
    Stream<Request> waivers =
        decided.waivers().stream().flatMap(waived -> standing.request(waived.waiver()).stream());
    Stream<Request> clearances =
        standing.requests().stream()
            .filter(request ->
                !usesOf(request).isEmpty() && request.terms() instanceof Terms.Clearance);
    Stream<Request> accesses =
        standing.requests().stream()
            .filter(request ->
                request.uses() > 0
                    && request.terms() instanceof Terms.Access access
                    && access.task().equals(decided.subject().task()));
    Stream<Request> consents =
        new Consents(standing, decided.subject().task()).givenTo(decided.dangers()).stream();
    return Stream.of(consents, waivers, clearances, accesses)
        .flatMap(each -> each)
        .distinct()
        .toList();
  }

  /** The instrument's uses for the merged head. */
  List<Step<Act.Use>> usesOf(Request request) {
    CommitId head = decided.approval().commit();
    return request.all(Act.Use.class).stream()
        .filter(step -> step.actor().equals(Authority.SERVER))
        .filter(step -> Objects.equals(step.act().subject().task(), decided.subject().task()))
        .filter(step ->
            switch (step.act()) {
              case Act.UseWaiver use -> use.commit().equals(head);
              case Act.UseClearance use ->
                  use.act() == Effect.MERGE && use.digest().equals(head.hex());
              case Act.UseGrant _, Act.UseAccess _ -> false;
            })
        .toList();
  }

  Optional<SshKey> approvalSigner() {
    return Statements.signer(
        decided.approval().signature(), Statements.of(standing, decided.approval()));
  }

  /**
   * Each yes that none of these keys signed. Only this check holds against whoever has the ledger's
   * key.
   */
  List<String> unsignedBy(Set<SshKey> signers) {
    Map<String, Optional<SshKey>> given = new LinkedHashMap<>();
    given.put("commit", approvalSigner());
    instruments()
        .forEach(request -> given.put(request.label(), Statements.signer(standing, request)));
    return given.entrySet().stream()
        .filter(yes -> yes.getValue().filter(signers::contains).isEmpty())
        .map(yes ->
            "The approval of the %s %s."
                .formatted(
                    yes.getKey(),
                    yes.getValue()
                        .map(key ->
                            "is signed by %s, which is not among the signers"
                                .formatted(key.fingerprint()))
                        .orElse("is not signed")))
        .toList();
  }
}
