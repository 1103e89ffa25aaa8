package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.KEY;
import static org.countersign.core.evidence.SampleLedger.OTHER;
import static org.countersign.core.evidence.SampleLedger.PERSON;
import static org.countersign.core.evidence.SampleLedger.TASK;
import static org.countersign.core.evidence.SampleLedger.approved;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.authority.Waived;
import org.countersign.core.ledger.Chains;
import org.countersign.core.text.Printable;
import org.junit.jupiter.api.Test;

/** Each ledger here is signed with the right key. Only the rules can tell them apart. */
class ReplayTest {
  private static final String SECOND = "person:00000000-0000-4000-8000-000000000002";
  private static final Instant LATER = Instant.parse("2030-01-03T00:00:00Z");

  @Test
  void anOpenHaltFailsItAndARetractedOneIsTold() {
    Act.RaiseHalt halt = new Act.RaiseHalt("H-1", Halt.Scope.BOT, "coder");
    assertThat(problem(approved().record(PERSON, halt)))
        .endsWith("The halt H-1 on the bot coder is open.");

    SampleLedger retracted =
        approved().record(PERSON, halt).record(PERSON, new Act.RetractHalt("H-1", false));
    assertThat(verify(retracted).story()).anyMatch(line -> line.endsWith("retracted halt H-1."));
    assertThat(
            verify(approved().record(PERSON, new Act.RaiseHalt("H-2", Halt.Scope.TASK, "2")))
                .valid())
        .isTrue();
  }

  @Test
  void aHaltThatAStrangerRetractedFailsIt() {
    SampleLedger ledger =
        approved().record(PERSON, new Act.RaiseHalt("H-1", Halt.Scope.TEAM, null));
    assertThat(problem(ledger.record(SECOND, new Act.RetractHalt("H-1", false))))
        .contains("(halt-retracted) was against the rules");
  }

  @Test
  void theApproverMustBeOnTheRoster() {
    SampleLedger ledger =
        new SampleLedger(0)
            .work(HEAD)
            .gate(HEAD, true)
            .add(TASK, "approved", SECOND, Map.of("commit", HEAD));
    assertThat(problem(ledger)).contains("no longer an approver");
  }

  @Test
  void aWaiverIsToldWithThoseWhoAskedAndApproved() {
    SampleLedger ledger =
        waived(asked(LATER).record(SECOND, allow(FourEyes.KEPT)).record("server", use(HEAD)));
    ledger.names.put(SECOND, "second <b>");

    assertThat(verify(ledger).story())
        .map(line -> line.substring(22))
        .contains(
            Printable.quoted("second <b>") + " approved waiver W-1. They are not the requester.",
            "The waiver W-1 was in force, and was used for aaaaaaaaaa.",
            "The gate failed the check gate-command, which waiver W-1 let pass, on aaaaaaaaaa.");
  }

  @Test
  void aWaiverThatWasNotInForceFailsIt() {
    assertThat(problem(waived(new SampleLedger(0)))).contains("has no request or instrument");
    assertThat(problem(waived(asked(LATER).record("server", use(HEAD)))))
        .contains("has not been approved");
    assertThat(problem(waived(asked(LATER).record(PERSON, allow(FourEyes.KEPT)))))
        .contains("You made the waiver");
    assertThat(problem(waived(inForce()))).contains("is for another use");
    assertThat(problem(waived(inForce().record("server", use(OTHER)).record("server", use(HEAD)))))
        .contains("is spent");
    assertThat(
            problem(
                waived(
                    inForce().record("server", use(HEAD)).record(PERSON, new Act.Revoke("W-1")))))
        .contains("revoked");
    SampleLedger brief =
        asked(Instant.parse("2030-01-02T03:04:09Z")).record(SECOND, allow(FourEyes.KEPT));
    assertThat(problem(waived(brief.record("server", use(HEAD))))).contains("expired");
  }

  @Test
  void anEntryThatLacksItsMembersGetsAVerdict() {
    for (String kind :
        List.of(
            "halt-raised",
            "requested",
            "request-approved",
            "waiver-used",
            "roster-changed",
            "policy-applied")) {
      assertThat(problem(approved().add(Chains.AUTHORITY, kind, PERSON, Map.of())))
          .as(kind)
          .startsWith("Entry 8 ");
    }
  }

  @Test
  void recordsWhatTheRunsReachedAndCost() {
    SampleLedger ledger =
        approved()
            .add(
                TASK,
                "run-started",
                "server",
                Map.of(
                    "runner",
                    "local",
                    "image",
                    "sha256:1",
                    "bot",
                    "coder",
                    "harness",
                    "claude",
                    "harness_version",
                    "2.1",
                    "model",
                    "large"));
    for (String host : List.of("a.test:443", "b.test:443")) {
      ledger.add(
          TASK,
          "run-ended",
          "server",
          Map.of(
              "tokens",
              7,
              "cost",
              "0.15",
              "hosts_reached",
              List.of(host, "a.test:443"),
              "hosts_refused",
              1));
    }

    assertThat(verify(ledger).record())
        .map(fact -> fact.name() + ": " + fact.value())
        .contains(
            "Sandbox image: local sha256:1",
            "Bot coder: harness claude 2.1, model large",
            "Other hosts reached: a.test:443, b.test:443",
            "Hosts refused: 2",
            "Tokens: 14",
            "Cost, at the team file's prices: 0.3");
  }

  private static SampleLedger asked(Instant expiry) {
    Terms.Roles second = new Terms.Roles(SECOND, List.of(TeamRole.APPROVER));
    return new SampleLedger(0)
        .record(PERSON, new Act.Ask("R-1", second))
        .record(PERSON, new Act.Allow("R-1", FourEyes.TEAM_OF_ONE, 0, null))
        .record(PERSON, new Act.Enact(second, "R-1"))
        .record(
            PERSON,
            new Act.Ask(
                "W-1",
                new Terms.Waiver(Check.GATE_COMMAND, "app", null, null, List.of(), expiry, 1)));
  }

  private static SampleLedger inForce() {
    return asked(LATER).record(SECOND, allow(FourEyes.KEPT));
  }

  private static Act.Allow allow(FourEyes eyes) {
    return new Act.Allow("W-1", eyes, 0, null);
  }

  private static Act.UseWaiver use(CommitId commit) {
    return new Act.UseWaiver(
        "W-1", Check.GATE_COMMAND, new Subject("1", "app", List.of()), commit, null);
  }

  private static SampleLedger waived(SampleLedger ledger) {
    Map<String, ?> gate =
        Map.of(
            "commit",
            HEAD,
            "green",
            true,
            "waivers",
            List.of(new Waived(Check.GATE_COMMAND, "W-1")));
    return ledger.work(HEAD).add(TASK, "gate", "server", gate).approve(HEAD);
  }

  private static Verification verify(SampleLedger ledger) {
    return EvidenceVerifier.verify(ledger.merge().evidence().getBytes(UTF_8), KEY.verifierKey());
  }

  private static String problem(SampleLedger ledger) {
    Verification verification = verify(ledger);
    assertThat(verification.valid()).isFalse();
    return verification.problems().getFirst();
  }
}
