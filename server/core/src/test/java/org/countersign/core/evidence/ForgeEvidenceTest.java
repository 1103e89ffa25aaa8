package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.evidence.SampleLedger.BASE;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.KEY;
import static org.countersign.core.evidence.SampleLedger.MERGE;
import static org.countersign.core.evidence.SampleLedger.OTHER;
import static org.countersign.core.evidence.SampleLedger.TASK;
import static org.countersign.core.evidence.SampleLedger.approved;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.task.Delivery;
import org.junit.jupiter.api.Test;

class ForgeEvidenceTest {
  private static final CommitId LANDED = new CommitId("e".repeat(40));

  private static SampleLedger landed(CommitId authorised, boolean sameFiles) {
    return approved()
        .authorise(Map.of())
        .merged(
            Map.of(
                "commit",
                LANDED,
                "authorised",
                authorised,
                "pull_request",
                7,
                "same_files",
                sameFiles));
  }

  private static Verification verify(byte[] evidence) {
    return EvidenceVerifier.verify(evidence, KEY.verifierKey());
  }

  private static Verification forged(SampleLedger ledger, CommitId subject) {
    return verify(ledger.forged(subject, entries -> entries).getBytes(UTF_8));
  }

  @Test
  void itProvesTheCommitThatLandedAndNamesTheOneThatWasApproved() {
    Verification verification = verify(landed(MERGE, true).evidence().getBytes(UTF_8));
    assertThat(verification.commit()).isEqualTo(LANDED);
    assertThat(verification.story().getLast())
        .contains("pull request 7", "as " + LANDED, "The approved commit is " + HEAD);
    assertThat(forged(landed(MERGE, true), MERGE).problems())
        .singleElement()
        .asString()
        .contains("subject");
  }

  @Test
  void otherFilesOrAnotherAuthorisationProveNothing() {
    assertThat(forged(landed(MERGE, false), LANDED).problems())
        .singleElement()
        .asString()
        .contains("not those that passed the gate");
    assertThat(forged(landed(OTHER, true), LANDED).problems())
        .containsExactly("The merged commit was never authorised.");
  }

  @Test
  void afterAPushByAnotherNothingEarlierCounts() {
    SampleLedger ledger =
        approved().add(TASK, "pull-request-overtaken", "server", Map.of("voids_reviews", true));
    assertThat(problems(ledger)).hasSize(3);
    assertThat(problems(ledger.gate(HEAD, true).approve(HEAD)))
        .singleElement()
        .asString()
        .contains("0 of the 1");
    assertThat(problems(ledger.review(HEAD))).isEmpty();
  }

  private static List<String> problems(SampleLedger ledger) {
    return MergeRules.problems(ledger.chain(TASK), HEAD, MERGE, BASE, Delivery.Mode.MERGE);
  }

  @Test
  void aRangeSaysOfWhichCommitTheForgeMadeItsOwn() {
    String note = landed(MERGE, true).evidence();
    NotedHistory history =
        new NotedHistory() {
          @Override
          public boolean hasNotes(String ref) {
            return true;
          }

          @Override
          public Optional<String> note(String ref, CommitId commit, int maxBytes) {
            return Optional.of(note).filter(_ -> ref.equals(EVIDENCE_REF));
          }

          @Override
          public List<CommitId> between(CommitId base, CommitId tip) {
            return List.of();
          }
        };
    List<NotedHistory.Commit> range =
        Stream.of(LANDED, MERGE)
            .map(id -> new NotedHistory.Commit(id, List.of(BASE), "", "", "", "", "Work"))
            .toList();
    List<Coverage.Judged> judged =
        RangeVerifier.verify(range, history, ForgeEvidenceTest::verify, null, true).commits();
    assertThat(judged)
        .extracting(Coverage.Judged::status)
        .containsExactly(Coverage.Status.VALID, Coverage.Status.INVALID);
    assertThat(judged.getFirst().detail())
        .contains("made by the forge of the approved " + HEAD.shortId());
  }
}
