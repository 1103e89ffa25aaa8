package org.countersign.app.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.ledger.TestLedger.PERSON;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.ledger.TestLedger;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.MergeRules;
import org.countersign.core.evidence.Verification;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.Delivery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvidenceTest {
  private static final String TASK = Chains.task("1");
  private static final CommitId HEAD = new CommitId("a".repeat(40));
  private static final CommitId BASE = new CommitId("b".repeat(40));
  private static final CommitId MERGE = new CommitId("c".repeat(40));

  @TempDir Path home;
  private TestLedger test;

  @BeforeEach
  void takeATaskToReady() {
    test = TestLedger.create(home);
    test.append(
        Chains.AUTHORITY,
        "roster-changed",
        PERSON,
        Map.of("person", PERSON, "roles", List.of("admin", "approver")),
        Map.of());
    test.append(
        TASK,
        "task-submitted",
        PERSON,
        Map.of("task", "1", "repository", "app", "class", "standard", "reviews_needed", 1),
        Map.of("brief", "Page the order list."));
    test.append(Chains.task("2"), "task-submitted", PERSON, Map.of("task", "2"), Map.of());
    test.append(
        TASK,
        "work-done",
        "bot:coder",
        Map.of("commit", HEAD.hex(), "base", BASE.hex(), "bot", "coder"),
        Map.of("summary", "Paged it."));
    test.append(
        TASK,
        "gate",
        "server",
        Map.of("commit", HEAD.hex(), "green", true, "gate_files_changed", List.of("prüfen.sh")),
        Map.of("findings", ""));
    test.append(
        TASK,
        "review",
        "bot:checker",
        Map.of("commit", HEAD.hex(), "bot", "checker", "verdict", "approve"),
        Map.of("findings", "None."));
  }

  @Test
  void provesAMergeUnderTheKeptCheckpointEvenAfterItsTextsAreErased() throws IOException {
    approve();
    merge();
    test.append(Chains.AUTHORITY, "secret-set", PERSON, Map.of("name", "KEY"), Map.of());
    String file = write();
    Verification verification =
        EvidenceVerifier.verify(
            file.getBytes(UTF_8),
            test.<org.countersign.core.signature.VerifierKey>call(
                tx -> test.ledger().verifierKey(tx, test.team())));
    assertThat(verification.commit()).isEqualTo(MERGE);
    assertThat(Json.MAPPER.readTree(file).get("checkpoint").stringValue())
        .isEqualTo(Files.readString(test.checkpointFile()));
    assertThat(Json.MAPPER.readTree(file).get("entries").valueStream())
        .map(entry -> entry.get("index").intValue())
        .containsExactly(0, 1, 2, 4, 5, 6, 7, 8, 9);

    assertThat(test.asOwner("delete from ledger_text where TEAM")).isEqualTo(4);
    assertThat(write()).isEqualTo(file);
  }

  @Test
  void theServerJudgesTheRecordedChainByTheVerifiersRules() {
    assertThat(problems()).containsExactly("No person approved aaaaaaaaaa.");
    approve();
    assertThat(problems()).isEmpty();
  }

  @Test
  void anUnmergedTaskHasNone() {
    assertThat(assertThrows(Refusal.class, this::write).code()).isEqualTo("not-merged");
  }

  @Test
  void aMergeAgainstTheRulesGetsNone() {
    merge();
    Refusal refusal = assertThrows(Refusal.class, this::write);
    assertThat(refusal.code()).isEqualTo("evidence-incomplete");
    assertThat(refusal.reason()).contains("No person approved");
  }

  private List<String> problems() {
    return MergeRules.problems(test.chain(TASK), HEAD, MERGE, BASE, Delivery.Mode.MERGE);
  }

  private void approve() {
    test.append(TASK, "approved", PERSON, Map.of("commit", HEAD.hex()), Map.of());
  }

  private void merge() {
    test.run(tx -> {
      LockedLedger locked = test.ledger().lock(tx, test.team());
      locked.append(
          TASK,
          "merge-authorised",
          "server",
          Map.of(
              "commit", MERGE.hex(),
              "head", HEAD.hex(),
              "base", BASE.hex(),
              "branch", "main",
              "mode", "merge",
              "task_tip", locked.tip(TASK),
              "authority_tip", locked.tip(Chains.AUTHORITY)));
    });
    test.append(
        TASK,
        "merged",
        "server",
        Map.of("commit", MERGE.hex(), "branch", "main", "mode", "merge"),
        Map.of());
  }

  private String write() {
    return test.call(tx -> new Evidence(test.ledger()).write(tx, test.team(), "payments", "1"));
  }
}
