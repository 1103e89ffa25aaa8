package org.countersign.core.authority;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import tools.jackson.databind.JsonNode;

/** An authority chain in memory, with a clock that a test moves. It starts as a team of one. */
final class Chain {
  static final String FIRST = person(1);
  static final String SECOND = person(2);
  static final String LEAD = person(3);
  static final UUID HOLDER = new UUID(0, 9);
  static final CommitId COMMIT = new CommitId("a".repeat(40));
  static final String DIGEST = "d".repeat(64);

  private record Told(long index, String kind, String actor, Instant time, JsonNode data)
      implements org.countersign.core.ledger.Act {}

  final List<org.countersign.core.ledger.Act> entries = new ArrayList<>();
  Standing standing = Standing.EMPTY;
  Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private int ids;

  Chain() {
    record(FIRST, new Act.Enact(new Terms.Roles(FIRST, List.of(TeamRole.values())), null));
    record(FIRST, new Act.Enact(new Terms.Policy("p", null, Rules.DEFAULT, true), null));
  }

  /** Two approvers, and a lead. */
  static Chain ofThree() {
    Chain chain = new Chain();
    chain.approved(FIRST, new Terms.Roles(SECOND, List.of(TeamRole.APPROVER)), FIRST);
    chain.approved(FIRST, new Terms.Roles(LEAD, List.of(TeamRole.LEAD)), SECOND);
    return chain;
  }

  static String person(int number) {
    return "person:" + new UUID(0, number);
  }

  static Subject task(int number) {
    return new Subject("T-" + number, "app", List.of("coder"));
  }

  /** The refusal's code, or "leave". */
  String decide(String actor, Act act) {
    return Authority.decide(standing, actor, act, now).map(Refusal::code).orElse("leave");
  }

  String attempt(String actor, Act.Recorded act) {
    String outcome = decide(actor, act);
    if (outcome.equals("leave")) {
      force(actor, act);
    }
    return outcome;
  }

  void record(String actor, Act.Recorded act) {
    assertThat(attempt(actor, act)).isEqualTo("leave");
  }

  /** As whoever holds the signing key could. */
  void force(String actor, Act.Recorded act) {
    entries.add(
        new Told(
            entries.size(),
            Entries.kindOf(act),
            actor,
            now,
            Json.MAPPER.valueToTree(Entries.dataOf(act))));
    standing = standing.after(List.of(entries.getLast()));
  }

  String fresh() {
    return "X-" + ++ids;
  }

  String ask(String actor, Terms terms) {
    String id = fresh();
    record(actor, new Act.Ask(id, terms));
    return id;
  }

  FourEyes eyes(String id, String actor) {
    return standing
        .request(id)
        .flatMap(request -> Eyes.on(standing, request, actor))
        .orElse(FourEyes.KEPT);
  }

  String allow(String approver, String id, int conditions) {
    String outcome = attempt(approver, new Act.Allow(id, eyes(id, approver), conditions, null));
    if (outcome.equals("leave")
        && standing.request(id).orElseThrow().terms() instanceof Terms.Change change) {
      record(approver, new Act.Enact(change, id));
    }
    return outcome;
  }

  String approved(String requester, Terms terms, String approver) {
    String id = ask(requester, terms);
    assertThat(allow(approver, id, 0)).isEqualTo("leave");
    return id;
  }

  Terms.Policy policy(Rules rules, boolean widens) {
    return new Terms.Policy(fresh(), standing.policy(), rules, widens);
  }

  Terms.Waiver waiver(int uses) {
    return new Terms.Waiver(
        Check.GATE_COMMAND, "app", null, null, List.of(), now.plusSeconds(3600), uses);
  }

  Terms.Clearance clearance() {
    return new Terms.Clearance(Effect.DEPLOY, "prod", DIGEST, now.plusSeconds(3600));
  }

  Terms.Grant grant(int uses, String... paths) {
    return new Terms.Grant(
        HOLDER, "other", "app", false, List.of(paths), now.plusSeconds(3600), uses);
  }

  static Act.UseWaiver useWaiver(String id, int task) {
    return new Act.UseWaiver(id, Check.GATE_COMMAND, task(task), COMMIT, List.of());
  }

  static Act.UseClearance useClearance(String id) {
    return new Act.UseClearance(id, Effect.DEPLOY, "prod", DIGEST, Subject.TEAM);
  }
}
