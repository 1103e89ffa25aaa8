package org.countersign.core.authority;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.authority.Authority.SERVER;
import static org.countersign.core.authority.Chain.COMMIT;
import static org.countersign.core.authority.Chain.DIGEST;
import static org.countersign.core.authority.Chain.FIRST;
import static org.countersign.core.authority.Chain.HOLDER;
import static org.countersign.core.authority.Chain.LEAD;
import static org.countersign.core.authority.Chain.SECOND;
import static org.countersign.core.authority.Chain.task;
import static org.countersign.core.authority.Chain.useClearance;
import static org.countersign.core.authority.Chain.useWaiver;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.signature.Unverifiable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuthorityTest {
  private final Chain team = Chain.ofThree();

  @ParameterizedTest
  @CsvSource({
    "TASK,T-1,leave",
    "BOT,CODER,halted",
    "REPOSITORY,App,halted",
    "TEAM,,halted",
    "ORGANISATION,,halted"
  })
  void aHaltCoversWhatDerivesFromItsTargetAndComesBeforeAllElse(
      Halt.Scope scope, String target, String sibling) {
    String waiver = team.approved(LEAD, team.waiver(5), FIRST);
    team.record("bot:security", new Act.RaiseHalt("H-1", scope, target));

    assertThat(team.decide(SERVER, useWaiver(waiver, 1))).isEqualTo("halted");
    assertThat(team.decide(Chain.person(8), new Act.Direct(task(1)))).isEqualTo("halted");
    assertThat(team.decide(SERVER, new Act.Proceed(task(10)))).isEqualTo(sibling);
    assertThat(team.decide(SERVER, new Act.Proceed(new Subject("T-2", "site", List.of("writer")))))
        .isEqualTo(target == null ? "halted" : "leave");
  }

  @Test
  void onlyAnApproverRetractsAHaltByItsExactIdAndOthersStay() {
    team.record(LEAD, new Act.RaiseHalt("H-10", Halt.Scope.TEAM, null));
    team.record(SERVER, new Act.RaiseHalt("H-11", Halt.Scope.TEAM, null));
    team.record(LEAD, new Act.RaiseHalt("H-12", Halt.Scope.ORGANISATION, null));

    assertThat(team.attempt(Chain.person(8), new Act.RaiseHalt("H-13", Halt.Scope.TEAM, null)))
        .isEqualTo("role-missing");
    assertThat(team.attempt(FIRST, new Act.RetractHalt("H-1", true))).isEqualTo("halt-unknown");
    assertThat(team.attempt("bot:security", new Act.RetractHalt("H-12", true)))
        .isEqualTo("role-missing");
    assertThat(team.attempt(LEAD, new Act.RetractHalt("H-10", false))).isEqualTo("role-missing");
    assertThat(team.attempt(FIRST, new Act.RetractHalt("H-12", false))).isEqualTo("role-missing");
    team.record(SECOND, new Act.RetractHalt("H-10", false));
    assertThat(team.attempt(SECOND, new Act.RetractHalt("H-10", false)))
        .isEqualTo("halt-retracted");
    assertThat(team.attempt(LEAD, new Act.RaiseHalt("H-10", Halt.Scope.TEAM, null)))
        .isEqualTo("id-taken");
    assertThat(team.standing.openHalts()).extracting(Halt::id).containsExactly("H-11", "H-12");
  }

  @Test
  void anInstrumentThatIsNotInForceIsRefusedWithTheReason() {
    String pending = team.ask(LEAD, team.waiver(1));
    String declined = team.ask(LEAD, team.waiver(1));
    team.record(FIRST, new Act.Decline(declined));
    String spent = team.approved(LEAD, team.waiver(1), FIRST);
    team.record(SERVER, useWaiver(spent, 1));
    String revoked = team.approved(LEAD, team.waiver(1), FIRST);
    team.record(LEAD, new Act.Revoke(revoked));
    String orphan = team.approved(LEAD, team.waiver(1), SECOND);
    team.record(FIRST, new Act.Enact(new Terms.Roles(SECOND, List.of()), null));
    String good = team.approved(LEAD, team.waiver(1), FIRST);

    assertThat(
            Stream.of(pending, declined, spent, revoked, orphan, good, "X")
                .map(id -> team.decide(SERVER, useWaiver(id, 2))))
        .containsExactly(
            "instrument-pending",
            "instrument-declined",
            "instrument-spent",
            "instrument-revoked",
            "approver-gone",
            "leave",
            "request-unknown");
    team.now = team.now.plusSeconds(3600);
    assertThat(team.decide(SERVER, useWaiver(good, 2))).isEqualTo("instrument-expired");
    assertThat(team.allow(FIRST, pending, 0)).isEqualTo("request-closed");
  }

  @Test
  void aWaiverCoversItsCheckAndScopeAlone() {
    String id =
        team.approved(
            LEAD,
            new Terms.Waiver(
                Check.PATHS, "app", "T-1", COMMIT, List.of("lib/*"), team.now.plusSeconds(60), 9),
            FIRST);
    List<String> inside = List.of("lib/a");

    assertThat(team.decide(SERVER, new Act.UseWaiver(id, Check.PATHS, task(1), COMMIT, inside)))
        .isEqualTo("leave");
    assertThat(
            Stream.of(
                new Act.UseWaiver(id, Check.REVIEW, task(1), COMMIT, inside),
                new Act.UseWaiver(id, Check.PATHS, task(10), COMMIT, inside),
                new Act.UseWaiver(
                    id, Check.PATHS, new Subject("T-1", "site", List.of()), COMMIT, inside),
                new Act.UseWaiver(id, Check.PATHS, task(1), new CommitId("b".repeat(40)), inside),
                new Act.UseWaiver(id, Check.PATHS, task(1), COMMIT, List.of("lib/a", "lib/a/b")),
                useClearance(id)))
        .allSatisfy(use -> assertThat(team.decide(SERVER, use)).isEqualTo("instrument-mismatch"));
  }

  @Test
  void aClearanceBlocksUntilEachConditionIsVerifiedAndServesOneExactAct() {
    String id = team.ask(LEAD, team.clearance());
    team.allow(FIRST, id, 2);
    team.record(SECOND, new Act.VerifyCondition(id, 2, FourEyes.KEPT));

    assertThat(team.decide(LEAD, useClearance(id))).isEqualTo("conditions-open");
    assertThat(team.attempt(SECOND, new Act.VerifyCondition(id, 2, FourEyes.KEPT)))
        .isEqualTo("condition-closed");
    assertThat(team.attempt(LEAD, new Act.VerifyCondition(id, 1, FourEyes.KEPT)))
        .isEqualTo("four-eyes");
    assertThat(team.attempt("bot:security", new Act.VerifyCondition(id, 1, FourEyes.KEPT)))
        .isEqualTo("role-missing");
    team.record(FIRST, new Act.VerifyCondition(id, 1, FourEyes.KEPT));
    assertThat(
            Stream.of(
                new Act.UseClearance(id, Effect.DELETE, "prod", DIGEST, Subject.TEAM),
                new Act.UseClearance(id, Effect.DEPLOY, "prod-eu", DIGEST, Subject.TEAM),
                new Act.UseClearance(id, Effect.DEPLOY, "prod", DIGEST.substring(1), Subject.TEAM)))
        .allSatisfy(use -> assertThat(team.decide(LEAD, use)).isEqualTo("instrument-mismatch"));
    assertThat(team.decide(SECOND, useClearance(id))).isEqualTo("role-missing");
    team.record(LEAD, useClearance(id));
    assertThat(team.decide(LEAD, useClearance(id))).isEqualTo("instrument-spent");
  }

  @Test
  void aSpentClearanceServesItsMergeOnlyUntilItExpires() {
    Act.Approve approval = new Act.Approve(task(1), COMMIT, List.of(LEAD), false, 1, null);
    Act.Merge merge =
        new Act.Merge(task(1), List.of(), FIRST, approval, List.of(), List.of(), true, List.of());
    String id =
        team.approved(
            LEAD,
            new Terms.Clearance(Effect.MERGE, "T-1", COMMIT.hex(), team.now.plusSeconds(60)),
            FIRST);
    assertThat(team.decide(SERVER, merge)).isEqualTo("clearance-needed");

    team.record(SERVER, new Act.UseClearance(id, Effect.MERGE, "T-1", COMMIT.hex(), task(1)));
    assertThat(team.decide(SERVER, merge)).isEqualTo("leave");

    team.now = team.now.plusSeconds(60);
    assertThat(team.decide(SERVER, merge)).isEqualTo("clearance-needed");
  }

  @Test
  void aGrantServesItsHolderAndAccessAlone() {
    String id = team.approved(LEAD, team.grant(1, "docs/**"), FIRST);
    Subject app = Subject.ofRepository("app");

    assertThat(team.decide(SERVER, new Act.UseGrant(id, new UUID(1, 1), "T-1", app, false)))
        .isEqualTo("instrument-foreign");
    assertThat(team.decide(SERVER, new Act.UseGrant(id, HOLDER, "T-1", app, true)))
        .isEqualTo("instrument-mismatch");
    team.record(SERVER, new Act.UseGrant(id, HOLDER, "T-1", app, false));
    assertThat(team.decide(SERVER, new Act.Reach(id, HOLDER, "T-1", app, List.of())))
        .isEqualTo("leave");
    assertThat(team.decide(SERVER, new Act.Reach(id, HOLDER, "T-2", app, List.of())))
        .isEqualTo("instrument-mismatch");
    assertThat(team.decide(SERVER, new Act.Reach(id, HOLDER, "T-1", app, List.of("docs/a"))))
        .isEqualTo("instrument-mismatch");
    assertThat(team.decide(SERVER, new Act.MergeUnderGrant(id, HOLDER, "T-1", app, COMMIT)))
        .isEqualTo("instrument-mismatch");
    team.now = team.now.plusSeconds(3600);
    assertThat(team.decide(SERVER, new Act.Reach(id, HOLDER, "T-1", app, List.of())))
        .isEqualTo("instrument-expired");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../other", "docs/../../x", "~/.ssh", "/etc/**", "C:\\x"})
  void aGrantStaysInsideItsRepository(String path) {
    assertThat(team.decide(LEAD, new Act.Ask("G", team.grant(1, path)))).isEqualTo("bad-path");
  }

  @Test
  void aGrantToWriteHoldsForItsPathsAndWhileItsApproverStays() {
    Terms.Grant terms =
        new Terms.Grant(
            HOLDER, "other", "app", true, List.of("docs/**"), team.now.plusSeconds(60), 1);
    String id = team.approved(LEAD, terms, SECOND);
    Subject app = Subject.ofRepository("app");
    team.record(SERVER, new Act.UseGrant(id, HOLDER, "T-1", app, true));
    Act.Reach inside = new Act.Reach(id, HOLDER, "T-1", app, List.of("docs/a"));

    assertThat(team.decide(SERVER, inside)).isEqualTo("leave");
    assertThat(
            team.decide(
                SERVER, new Act.Reach(id, HOLDER, "T-1", app, List.of("docs/a", "docs2/a"))))
        .isEqualTo("instrument-mismatch");

    team.record(FIRST, new Act.Enact(new Terms.Roles(SECOND, List.of()), null));
    assertThat(team.decide(SERVER, inside)).isEqualTo("approver-gone");
  }

  @Test
  void aTeamThatDemandsSignaturesForWhatRelaxesTakesNoYesWithoutOne() {
    team.approved(FIRST, new Terms.Signer(FIRST, "key"), SECOND);
    team.record(
        FIRST,
        new Act.Enact(team.policy(new Rules(true, Rules.Signatures.RELAXING, 20), false), null));

    assertThat(team.allow(FIRST, team.ask(LEAD, team.waiver(1)), 0)).isEqualTo("signature-needed");
    assertThat(team.decide(FIRST, new Act.Approve(task(1), COMMIT, List.of(LEAD), true, 1, null)))
        .isEqualTo("signature-needed");
    assertThat(team.decide(FIRST, new Act.Approve(task(1), COMMIT, List.of(LEAD), false, 1, null)))
        .isEqualTo("leave");
  }

  @Test
  void termsHaveLimits() {
    Instant soon = team.now.plusSeconds(60);
    assertThat(
            Stream.<Terms>of(
                team.waiver(0),
                team.waiver(1001),
                team.grant(1),
                new Terms.Clearance(Effect.SEND, "a", DIGEST, team.now),
                new Terms.Clearance(Effect.SEND, "a", DIGEST, team.now.plus(Duration.ofDays(31))),
                new Terms.Clearance(Effect.SEND, "a b", DIGEST, soon),
                new Terms.Clearance(Effect.SEND, "a", "abcdef1", soon)))
        .allSatisfy(terms ->
            assertThat(team.decide(LEAD, new Act.Ask("X", terms))).isEqualTo("terms-invalid"));
  }

  @Test
  void theApproverIsNotTheRequesterWhateverTheEntryClaims() {
    String id = team.ask(FIRST, team.waiver(1));
    assertThat(FourEyes.values())
        .allSatisfy(claim ->
            assertThat(team.decide(FIRST, new Act.Allow(id, claim, 0, null)))
                .isEqualTo("four-eyes"));
    assertThat(team.allow(LEAD, id, 0)).isEqualTo("role-missing");
    assertThat(team.allow(SECOND, id, 0)).isEqualTo("leave");

    Act.Approve instructions = new Act.Approve(task(1), COMMIT, List.of(FIRST), true, 1, null);
    assertThat(team.decide(FIRST, instructions)).isEqualTo("four-eyes");
    assertThat(team.decide(SECOND, instructions)).isEqualTo("leave");
    assertThat(team.decide(FIRST, new Act.Approve(task(1), COMMIT, List.of(FIRST), false, 1, null)))
        .isEqualTo("leave");
  }

  @Test
  void aTeamOfOneSaysSo() {
    Chain alone = new Chain();
    String id = alone.approved(FIRST, alone.waiver(1), FIRST);
    assertThat(
            alone
                .standing
                .request(id)
                .orElseThrow()
                .approval()
                .orElseThrow()
                .entry()
                .data()
                .path("four_eyes")
                .asString())
        .isEqualTo("team-of-one");
  }

  @Test
  void removingTheOthersDoesNotMakeATeamOfOne() {
    team.record(FIRST, new Act.Enact(new Terms.Roles(SECOND, List.of()), null));
    team.record(FIRST, new Act.Enact(new Terms.Roles(LEAD, List.of()), null));
    assertThat(team.allow(FIRST, team.ask(FIRST, team.waiver(1)), 0)).isEqualTo("four-eyes");
    assertThat(team.allow(FIRST, team.ask(FIRST, new Terms.Roles(LEAD, List.of(TeamRole.LEAD))), 0))
        .isEqualTo("four-eyes");

    team.approved(FIRST, new Terms.Roles(SECOND, List.of(TeamRole.APPROVER)), FIRST);
    team.record(SECOND, new Act.Enact(new Terms.Roles(SECOND, List.of()), null));
    assertThat(team.allow(FIRST, team.ask(FIRST, team.waiver(1)), 0)).isEqualTo("leave");
    assertThat(
            team.decide(
                FIRST, new Act.Enact(new Terms.Roles(FIRST, List.of(TeamRole.ADMIN)), null)))
        .isEqualTo("roster-unworkable");
  }

  @Test
  void onlyNarrowingNeedsNoOne() {
    Rules.Signatures none = Rules.Signatures.NONE;
    assertThat(
            Stream.<Terms.Change>of(
                team.policy(Rules.DEFAULT, true),
                team.policy(new Rules(false, none, 20), false),
                team.policy(new Rules(true, none, 21), false),
                new Terms.Roles(LEAD, List.of(TeamRole.APPROVER)),
                new Terms.Secret("KEY"),
                new Terms.Signer(FIRST, "key"),
                new Terms.Rotation(null)))
        .allSatisfy(change ->
            assertThat(team.decide(FIRST, new Act.Enact(change, null)))
                .isEqualTo("approval-needed"));

    String done = team.approved(FIRST, new Terms.Secret("KEY"), SECOND);
    assertThat(team.decide(FIRST, new Act.Enact(new Terms.Secret("KEY"), done)))
        .isEqualTo("approval-needed");
    String stale = team.ask(FIRST, team.policy(Rules.DEFAULT, true));
    team.record(FIRST, new Act.Enact(team.policy(new Rules(true, none, 5), false), null));
    assertThat(team.allow(SECOND, stale, 0)).isEqualTo("request-stale");
    assertThat(
            team.decide(
                FIRST,
                new Act.Enact(team.policy(new Rules(true, Rules.Signatures.ALL, 5), false), null)))
        .isEqualTo("roster-unworkable");
  }

  @Test
  void oneCapLimitsAllKindsTogether() {
    team.record(
        FIRST, new Act.Enact(team.policy(new Rules(true, Rules.Signatures.NONE, 2), false), null));
    String clearance = team.approved(LEAD, team.clearance(), FIRST);
    team.approved(LEAD, team.grant(1, "**"), FIRST);
    String third = team.ask(LEAD, team.waiver(1));

    assertThat(team.allow(FIRST, third, 0)).isEqualTo("too-many-relaxations");
    team.record(LEAD, useClearance(clearance));
    assertThat(team.allow(FIRST, third, 0)).isEqualTo("leave");
  }

  @Test
  void aReplayNamesTheEntryThatHadNoLeave() {
    String id = team.approved(LEAD, team.waiver(1), FIRST);
    team.record(SERVER, useWaiver(id, 1));
    assertThat(Standing.EMPTY.afterJudging(team.entries).requests())
        .isEqualTo(team.standing.requests());

    team.force(SERVER, useWaiver(id, 2));
    assertThatThrownBy(() -> Standing.EMPTY.afterJudging(team.entries))
        .isInstanceOf(Unverifiable.class)
        .hasMessage("Entry 11 (waiver-used) was against the rules. The waiver X-3 is spent.");
  }

  @ParameterizedTest
  @CsvSource({
    "AGENTS.md,true",
    "lib/claude.MD,true",
    "CLAUDE.local.md,true",
    ".agents/a/b,true",
    "x/.claude/settings.json,true",
    ".claude,true",
    ".codex/config.toml,true",
    ".mcp.json,true",
    ".github/copilot-instructions.md,true",
    ".github/instructions/a.md,true",
    ".github/workflows/ci.yml,false",
    "docs/my-agents.md,false",
    "claude/x.md,false"
  })
  void instructionFilesAreTrustRoots(String path, boolean expected) {
    assertThat(TrustRoots.includes(path)).isEqualTo(expected);
  }
}
