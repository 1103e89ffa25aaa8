package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.KEY;
import static org.countersign.core.evidence.SampleLedger.MERGE;
import static org.countersign.core.evidence.SampleLedger.OTHER;
import static org.countersign.core.evidence.SampleLedger.PERSON;
import static org.countersign.core.evidence.SampleLedger.TASK;
import static org.countersign.core.evidence.SampleLedger.approved;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Json;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.VerifierKey;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class EvidenceVerifierTest {
  private static final String EVIDENCE = approved().merge().evidence();
  private static final String COMPACT = Json.MAPPER.readTree(EVIDENCE).toString();
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  @Test
  void tellsTheStoryOfAMerge() {
    Verification verification = verify(EVIDENCE);
    assertThat(verification.problems()).isEmpty();
    assertThat(verification.valid()).isTrue();
    assertThat(verification.commit()).isEqualTo(MERGE);
    String person = "Person 00000000-0000-4000-8000-000000000001";
    assertThat(verification.story())
        .startsWith(
            "2030-01-02T03:04:03Z  "
                + person
                + " submitted task 1 of team payments for repository app. Reviews needed: 1.",
            "2030-01-02T03:04:04Z  Bot coder made commit aaaaaaaaaa.",
            "2030-01-02T03:04:05Z  The gate was green on aaaaaaaaaa.",
            "2030-01-02T03:04:06Z  Bot checker reviewed aaaaaaaaaa and approved it.",
            "2030-01-02T03:04:07Z  " + person + " approved aaaaaaaaaa.",
            "2030-01-02T03:04:08Z  The merge was authorised: no halt was open on the task, and its approver was on the roster.",
            "2030-01-02T03:04:09Z  The server merged it into main as " + MERGE + ".");
    assertThat(verification.doesNotProve()).isNotEmpty();
  }

  /** These files were written by the first release. Never write them again. */
  @Test
  void evidenceOfTheFirstReleaseStillVerifies() throws IOException {
    VerifierKey key = VerifierKey.parse(new String(resource("evidence-1.key"), UTF_8));
    Verification verification = EvidenceVerifier.verify(resource("evidence-1.json"), key);
    assertThat(verification.problems()).isEmpty();
    assertThat(verification.commit()).isEqualTo(MERGE);
  }

  /**
   * A server of the first release wrote these, with a rotation, a halt, a waiver and SSH
   * signatures.
   */
  @Test
  void soDoesEvidenceThatRestsOnItsAuthority() throws IOException {
    Verification verification =
        EvidenceVerifier.verify(
            resource("evidence-1-waived.json"),
            TrustedKeys.parse(new String(resource("evidence-1-waived.key"), UTF_8)),
            Set.of(SshKey.parse(new String(resource("evidence-1-waived.pub"), UTF_8))));

    assertThat(verification.problems()).isEmpty();
    assertThat(String.join("\n", verification.story()))
        .contains("retracted halt", "approved waiver", "signing with the SSH key", "AGENTS.md");
  }

  @Test
  void namesAMovedBaseAndChangedGateFilesAsPrintableText() {
    SampleLedger ledger = new SampleLedger(0).work(HEAD);
    ledger.gate(HEAD, true, "pom.xml", "a\n\u001b[2J\u009b\u202Eb").approve(HEAD).gate(MERGE, true);
    List<String> story =
        verify(ledger.authorise(Map.of("base", OTHER)).merged(Map.of()).evidence()).story();
    assertThat(story)
        .anyMatch(line -> line.contains("files that define the gate: \"pom.xml\", \"a"))
        .anyMatch(line -> line.contains("The base had moved to dddddddddd, so the gate ran again"))
        .allMatch(line -> line.matches("[ -~\uFFFD]+"));
  }

  @Test
  void aDeliveredBranchIsNotCalledAMerge() {
    Map<String, ?> branch = Map.of("commit", HEAD, "mode", "branch", "branch", "countersign/1");
    Verification verification = verify(approved().authorise(branch).merged(branch).evidence());
    assertThat(verification.commit()).isEqualTo(HEAD);
    assertThat(verification.story()).anyMatch(line -> line.endsWith("and merged nothing."));
  }

  @Test
  void toleratesFailedAttemptsUnknownKindsAndLaterEntries() {
    SampleLedger ledger = approved().authorise(Map.of("commit", OTHER));
    ledger.add(TASK, "merge-failed", "server", Map.of("commit", OTHER));
    ledger.add(TASK, "new-kind", "server", Map.of("commit", 5));
    ledger.add(Chains.AUTHORITY, "new-power", PERSON, Map.of());
    ledger.authorise(Map.of("new_member", List.of(1)));
    ledger.add(Chains.AUTHORITY, "too-late", PERSON, Map.of());
    ledger.merged(Map.of()).add(TASK, "afterwards", "server", Map.of());
    assertThat(verify(ledger.evidence()).doesNotProve())
        .anyMatch(line -> line.contains("of the kind new-power kept the rules"))
        .noneMatch(line -> line.contains("too-late"));
  }

  @Test
  void readsTheFileHoweverItWasSaved() {
    for (byte[] copy :
        List.of(
            COMPACT.getBytes(UTF_8),
            ("\uFEFF" + EVIDENCE.replace("\n", "\r\n")).getBytes(UTF_8),
            EVIDENCE.getBytes(UTF_16),
            ("\uFEFF" + EVIDENCE).getBytes(UTF_16LE),
            EVIDENCE.replace("\u2014", "\\u2014").getBytes(UTF_8))) {
      assertThat(EvidenceVerifier.verify(copy, KEY.verifierKey())).isEqualTo(verify(EVIDENCE));
    }
  }

  @Test
  void unsignedMembersChangeNothing() {
    assertThat(verify(edited(file -> file.put("commit", OTHER.hex())))).isEqualTo(verify(EVIDENCE));
  }

  @Property(seed = "1", tries = 500)
  void noByteCanChange(@ForAll Random random) {
    byte[] bytes = COMPACT.getBytes(UTF_8);
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
    assertInvalid(EvidenceVerifier.verify(bytes, KEY.verifierKey()));
  }

  @Property(seed = "1", tries = 100)
  void noPrefixVerifies(@ForAll @IntRange(min = 1, max = 999) int thousandths) {
    assertThat(problem(COMPACT.substring(0, COMPACT.length() * thousandths / 1000)))
        .startsWith("The evidence is cut short");
  }

  @Property(seed = "1", tries = 200)
  void arbitraryBytesGetAVerdict(@ForAll byte[] bytes) {
    assertInvalid(EvidenceVerifier.verify(bytes, KEY.verifierKey()));
  }

  @Test
  void spareBitsAndKeyIdCannotChange() {
    List<MatchResult> padded = Pattern.compile("[^=]=").matcher(COMPACT).results().toList();
    assertThat(padded).hasSizeGreaterThan(20);
    for (MatchResult match : padded) {
      StringBuilder changed = new StringBuilder(COMPACT);
      int at = match.start();
      changed.setCharAt(at, BASE64.charAt(BASE64.indexOf(COMPACT.charAt(at)) + 1));
      assertThat(problem(changed.toString()))
          .matches(".* is not standard base64.|The checkpoint does not match its signature.");
    }
    assertThat(problem(COMPACT.replace(KEY.verifierKey().id(), "00000000")))
        .contains("is not signed by this key");
  }

  @Test
  void saysWhatIsWrongWithAFile() {
    assertThat(problem("")).isEqualTo("The evidence is empty.");
    assertThat(problem("<html>")).isEqualTo("The evidence is not JSON (line 1).");
    assertThat(problem(COMPACT + "{}")).startsWith("The evidence is not JSON");
    assertThat(problem("[]")).isEqualTo("The evidence is not a JSON object.");
    assertThat(problem("{\"entries\":[]," + COMPACT.substring(1))).contains("names a member twice");
    assertThat(problem("[".repeat(100_000))).contains("nested deeper than 32");
    assertThat(problem("[" + "[],".repeat(1_000_000) + "0]")).contains("too many");
    assertThat(problem(COMPACT.replace("evidence/1", "evidence/2"))).contains("newer release");
    assertThat(problem(edited(file -> file.putNull("entries")))).contains("lacks the list");
    assertThat(problem(EVIDENCE + " ".repeat(EvidenceVerifier.MAX_BYTES)))
        .isEqualTo("The evidence is larger than 32 MiB.");
  }

  @Test
  void anotherKeyIsNamedAsTheCause() {
    VerifierKey other = SigningKey.generate(KEY.verifierKey().name()).verifierKey();
    assertThat(EvidenceVerifier.verify(EVIDENCE.getBytes(UTF_8), other).problems())
        .singleElement()
        .asString()
        .contains("is not signed by this key");
  }

  @Test
  void entriesAndCheckpointMustBeThoseThatTheStatementSigns() {
    assertThat(problem(edited(file -> entries(file).remove(3))))
        .isEqualTo("The statement lists 9 entries, but the file holds 8.");
    assertThat(problem(edited(file -> entries(file).add(entries(file).remove(0)))))
        .startsWith("The entries are not those that the statement lists");
    String later = approved().merge().work(OTHER).checkpoint();
    assertThat(problem(edited(file -> file.put("checkpoint", later))))
        .isEqualTo("The checkpoint is not the one that the statement names.");
  }

  @Test
  void evenTheSignerCannotLeaveAnEntryOut() {
    SampleLedger ledger = approved().merge();
    assertThat(verify(ledger.forged(MERGE, all -> all)).valid()).isTrue();
    for (int index : List.of(0, 1, 3, 4, 5, 6, 7, 8, 9)) {
      assertInvalid(verify(ledger.forged(MERGE, without(index))));
    }
  }

  @Test
  void anInconvenientEntryIsMissedByTheNextOfItsChain() {
    SampleLedger ledger = approved().gate(HEAD, false).add(TASK, "note", "server", Map.of());
    ledger.add(Chains.AUTHORITY, "notice", PERSON, Map.of()).merge();
    assertThat(problem(ledger.forged(MERGE, without(8))))
        .startsWith("The chain of entry 9 is broken");
    assertThat(problem(ledger.forged(MERGE, without(1))))
        .startsWith("The chain of entry 10 is broken");
  }

  @Test
  void theMergeMustBeTheOneThatWasAuthorised() {
    assertThat(problem(approved().merge().forged(OTHER, all -> all)))
        .isEqualTo("The statement's subject is not the commit that was merged.");
    assertThat(problem(approved().authorise(Map.of("commit", OTHER)).merged(Map.of())))
        .isEqualTo("The merged commit was never authorised.");
    assertThat(problem(approved().authorise(Map.of()).merged(Map.of("branch", "release"))))
        .isEqualTo("The commit was not delivered where and how it was authorised.");
    assertThat(problem(approved().authorise(Map.of("task_tip", "00")).merged(Map.of())))
        .isEqualTo("The merge was authorised on another state of the task's chain.");
    assertThat(problem(approved().authorise(Map.of("head", "short")).merged(Map.of())))
        .isEqualTo("Entry 8 names no head.");
    assertThat(problem(approved().merge().add(Chains.AUTHORITY, "late", PERSON, Map.of())))
        .isEqualTo("The evidence holds entries that the merge does not rest on.");
  }

  @Test
  void theLedgerMustStartWithThisKey() {
    SampleLedger ledger = new SampleLedger(0, SigningKey.generate("other").verifierKey());
    assertThat(problem(ledger.work(HEAD).gate(HEAD, true).approve(HEAD).merge()))
        .isEqualTo("Entry 0 is not signed by this key.");
  }

  @Test
  void anApprovalAfterTheAuthorisationComesTooLate() {
    SampleLedger ledger = new SampleLedger(1).work(HEAD).gate(HEAD, true).review(HEAD);
    assertThat(problem(ledger.authorise(Map.of()).approve(HEAD).merged(Map.of())))
        .isEqualTo("No person approved aaaaaaaaaa.");
  }

  private static UnaryOperator<List<Entry>> without(long index) {
    return all -> all.stream().filter(entry -> entry.index() != index).toList();
  }

  private static ArrayNode entries(ObjectNode file) {
    return (ArrayNode) file.get("entries");
  }

  private static String edited(Consumer<ObjectNode> edit) {
    ObjectNode file = (ObjectNode) Json.MAPPER.readTree(EVIDENCE);
    edit.accept(file);
    return file.toString();
  }

  private static String problem(SampleLedger ledger) {
    return problem(ledger.forged(MERGE, all -> all));
  }

  private static String problem(String evidence) {
    Verification verification = verify(evidence);
    assertInvalid(verification);
    return String.join("\n", verification.problems());
  }

  private static void assertInvalid(Verification verification) {
    assertThat(verification.valid()).isFalse();
    assertThat(verification.problems()).isNotEmpty();
    assertThat(verification.commit()).isNull();
    assertThat(verification.story()).isEmpty();
  }

  private static Verification verify(String evidence) {
    return EvidenceVerifier.verify(evidence.getBytes(UTF_8), KEY.verifierKey());
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in = EvidenceVerifierTest.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }
}
