package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.evidence.SampleLedger.BASE;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.MERGE;
import static org.countersign.core.evidence.SampleLedger.OTHER;
import static org.countersign.core.evidence.SampleLedger.PERSON;
import static org.countersign.core.evidence.SampleLedger.TASK;

import java.util.List;
import java.util.Map;
import org.countersign.core.CommitId;
import org.countersign.core.task.Delivery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ledgers that are signed throughout, before the offline verifier. */
class SecurityRulesTest {
  private static final String NONE =
      "Commit aaaaaaaaaa needs a passing security verdict before its approval, and has none.";
  private static final String HALTED =
      "The security verdict on aaaaaaaaaa is HALT, and its approver has not overruled it.";

  private final SampleLedger ledger = new SampleLedger(1);

  @BeforeEach
  void callForAVerdict() {
    ledger
        .work(HEAD)
        .add(
            TASK,
            "gate",
            "server",
            Map.of("commit", HEAD, "green", true, "security_called_for", List.of("dependencies")))
        .review(HEAD);
  }

  private void bot(String name, CommitId commit, String verdict) {
    ledger.add(
        TASK,
        "security-verdict",
        "bot:" + name,
        Map.of("commit", commit, "bot", name, "verdict", verdict));
  }

  private void person(String actor, boolean overrules) {
    ledger.add(
        TASK,
        "security-verdict",
        actor,
        Map.of("commit", HEAD, "verdict", "PASS", "overrules", overrules));
  }

  private List<String> onApproval() {
    return MergeRules.problems(
        ledger.approve(HEAD).chain(TASK), HEAD, MERGE, BASE, Delivery.Mode.MERGE);
  }

  private Verification verified() {
    return EvidenceVerifier.verify(
        ledger.merge().evidence().getBytes(UTF_8), SampleLedger.KEY.verifierKey());
  }

  @Test
  void noVerdictIsNoPassEvenAfterAGateThatCallsForNone() {
    ledger.gate(HEAD, true).approve(HEAD);

    assertThat(verified().problems()).containsExactly(NONE);
  }

  @Test
  void aVerdictCountsForItsCommitInAKnownWordAndNotFromTheAuthor() {
    bot("warden", OTHER, "PASS");
    assertThat(onApproval()).containsExactly(NONE);
    bot("warden", HEAD, "pass");
    assertThat(onApproval()).containsExactly(NONE);
    bot("coder", HEAD, "PASS");
    assertThat(onApproval()).containsExactly(NONE);
    bot("warden", HEAD, "CONDITIONAL_PASS");
    assertThat(onApproval()).isEmpty();
    assertThat(verified().story())
        .anyMatch(line -> line.endsWith("The gate called for a security verdict: dependencies."))
        .anyMatch(line ->
            line.endsWith("Bot warden gave the security verdict CONDITIONAL PASS on aaaaaaaaaa."));
  }

  @Test
  void aVerdictAfterTheApprovalComesTooLate() {
    ledger.approve(HEAD);
    bot("warden", HEAD, "PASS");

    assertThat(verified().problems()).containsExactly(NONE);
  }

  @Test
  void aPersonsVerdictCountsOnlyFromTheApproverAndWhereThereIsNoBot() {
    person(PERSON, false);
    assertThat(onApproval()).containsExactly(NONE);
    ledger.add(TASK, "security-referred", "server", Map.of("commit", HEAD));
    person("person:00000000-0000-4000-8000-000000000002", false);
    assertThat(onApproval()).containsExactly(NONE);
    person(PERSON, false);
    assertThat(onApproval()).isEmpty();
  }

  @Test
  void aHaltStaysWithItsCommitUntilTheApproverOverrulesIt() {
    bot("warden", HEAD, "HALT");
    ledger.work(HEAD).gate(HEAD, true).review(HEAD);
    bot("warden", HEAD, "PASS");
    assertThat(onApproval()).containsExactly(HALTED);
    ledger.add(TASK, "security-referred", "server", Map.of("commit", HEAD));
    person(PERSON, false);
    assertThat(onApproval()).containsExactly(HALTED);
    person(PERSON, true);
    assertThat(onApproval()).isEmpty();
  }
}
