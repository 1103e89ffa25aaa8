package org.countersign.core.export;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.witness.Cosignature;
import org.countersign.core.witness.Cosigned;
import org.countersign.core.witness.WitnessKey;
import org.junit.jupiter.api.Test;

class ExportVerifierTest {
  private static final TrustedKeys TRUSTED = TrustedKeys.of(SampleExport.KEY.verifierKey());
  private static final SampleExport LEDGER =
      new SampleExport().grow(9, "é 日本 😀").rotate(SampleExport.key(1)).grow(9, "later");

  @Test
  void aWholeExportIsValidAndSaysWhatWasChecked() {
    for (boolean signatures : new boolean[] {false, true}) {
      assertThat(
              verify(new ExportVerifier(TRUSTED, null, signatures), LEDGER.text().getBytes(UTF_8)))
          .isEqualTo(
              new ExportVerification(
                  true,
                  List.of(),
                  List.of(),
                  "countersign/sample",
                  20L,
                  LEDGER.root().base64(),
                  signatures,
                  null,
                  List.of()));
    }
  }

  @Test
  void aWitnessMustHaveCosignedEveryEntry() {
    SigningKey witness = SigningKey.generate("example.org/witness");
    ExportVerifier verifier =
        new ExportVerifier(TRUSTED, null, false, List.of(new WitnessKey(witness.verifierKey())));
    SampleExport longer = new SampleExport().grow(9, "same");
    BiFunction<Integer, Integer, ExportVerification> cosignedAndExported =
        (cosigned, exported) -> {
          String note =
              Cosignature.add(
                  new SampleExport().grow(cosigned - 1, "same").checkpoint(),
                  witness,
                  Instant.now());
          Cosigned[] many = new Cosigned[200];
          Arrays.fill(many, Cosigned.of(note, longer.tree(), exported));
          return verify(
              verifier, new SampleExport().grow(exported - 1, "same").text(many).getBytes(UTF_8));
        };

    assertThat(cosignedAndExported.apply(7, 7).witnessed())
        .extracting(Cosigned.Witnessed::size)
        .containsExactly(7L);
    assertThat(cosignedAndExported.apply(10, 7).witnessed())
        .extracting(Cosigned.Witnessed::size)
        .containsExactly(7L);
    assertThat(cosignedAndExported.apply(6, 7).problems())
        .singleElement()
        .asString()
        .contains("only the first 6", "ledger export --witness");
    assertThat(verify(verifier, longer.text().getBytes(UTF_8)).valid()).isFalse();
  }

  @Test
  void itReadsTheSameHoweverItWasSaved() {
    // Longer than the reader's buffer, so that lines and characters straddle its ends.
    String text = new SampleExport().grow(12, "😀é".repeat(5001)).text();
    String windows = text.replace("\n", "\r\n\r\n");
    for (byte[] saved :
        List.of(
            text.strip().getBytes(UTF_8),
            ("\uFEFF" + windows).getBytes(UTF_8),
            ("\uFEFF" + windows).getBytes(UTF_16LE),
            text.getBytes(UTF_16LE),
            text.getBytes(UTF_16))) {
      assertThat(verify(new ExportVerifier(TRUSTED, null, false), saved).problems()).isEmpty();
    }
  }

  @Property(seed = "1", tries = 60)
  void anEditIsNamedByItsLine(@ForAll @IntRange(max = 19) int index, @ForAll boolean signatures) {
    String edited =
        LEDGER.changed(lines -> lines.set(index + 1, lines.get(index + 1).replace("1970", "1971")));
    assertThat(
            verify(new ExportVerifier(TRUSTED, null, signatures), edited.getBytes(UTF_8))
                .problems())
        .containsExactly(
            "Line %d: Entry %d does not match its signature.".formatted(index + 2, index));
  }

  @Test
  void anEditIsFoundInAChainThatEndedLongBefore() {
    SampleExport ledger = new SampleExport();
    for (int task = 0; task < 300; task++) {
      ledger.add(Chains.task("T-" + task), "noted", Map.of("green", false));
    }
    assertThat(
            problem(ledger.changed(lines -> lines.set(3, lines.get(3).replace("false", "true")))))
        .isEqualTo("Line 4: Entry 2 does not match its signature.");
  }

  @Property(seed = "2", tries = 500)
  void noChangedByteGoesUnseen(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = LEDGER.text().strip().getBytes(UTF_8);
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
    ExportVerification verdict = verify(new ExportVerifier(TRUSTED, null, false), bytes);
    assertThat(verdict.valid()).isFalse();
    assertThat(verdict.root()).isNull();
    assertThat(verdict.problems()).singleElement().asString().matches("[ -~]+");
  }

  @Property(seed = "3", tries = 200)
  void aFileCutAnywhereIsCutShort(@ForAll long seed) {
    byte[] bytes = LEDGER.text().strip().getBytes(UTF_8);
    byte[] cut = Arrays.copyOf(bytes, new Random(seed).nextInt(2, bytes.length));
    assertThat(verify(new ExportVerifier(TRUSTED, null, false), cut).problems())
        .singleElement()
        .asString()
        .contains("cut short");
  }

  @Property(seed = "4", tries = 100)
  void movedRemovedAndRepeatedLinesAreNamed(
      @ForAll @IntRange(min = 1, max = 19) int at, @ForAll @IntRange(max = 2) int how) {
    String changed =
        LEDGER.changed(lines -> {
          switch (how) {
            case 0 -> Collections.swap(lines, at, at + 1);
            case 1 -> lines.remove(at);
            default -> lines.add(at, lines.get(at + 1));
          }
        });
    assertThat(problem(changed)).matches("Line %d\\b.* entry %d\\b.*".formatted(at + 1, at));
  }

  @Test
  void anEntryBeyondTheCheckpointIsRefused() {
    String next = new SampleExport().grow(3, "a").text().lines().toList().getLast();
    assertThat(problem(new SampleExport().grow(2, "a").text() + next))
        .isEqualTo("Line 5 comes after the last of the 3 entries that the checkpoint covers.");
  }

  @Test
  void otherFilesAndVersionsAreNamed() {
    assertThat(problem("")).isEqualTo("The export is empty.");
    assertThat(problem("{\n  \"format\": \"countersign-evidence/1\"}"))
        .startsWith("Line 1 is not the header");
    assertThat(problem(LEDGER.text().replace("export/1", "export/2")))
        .startsWith("Line 1 names a version");
    assertThat(
            problem(
                LEDGER.changed(lines -> lines.set(3, lines.get(3).replace("entry/1", "entry/2")))))
        .isEqualTo("Line 4: Entry 2 has a format that this release does not know.");
  }

  @Test
  void anEndlessLineIsRefusedAtOnce() throws IOException {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] bytes, int from, int count) {
            Arrays.fill(bytes, from, from + count, (byte) 'x');
            return count;
          }
        };
    InputStream start =
        new ByteArrayInputStream(
            LEDGER.changed(lines -> lines.subList(3, lines.size()).clear()).getBytes(UTF_8));
    assertThat(
            new ExportVerifier(TRUSTED, null, false)
                .verify(() -> new SequenceInputStream(start, endless), (_, _) -> {})
                .problems())
        .containsExactly("Line 4 has more than 65535 bytes, which no line of an export has.");
  }

  @Test
  void anyKeyOfTheLedgerVerifiesItAndNoOther() {
    byte[] export = LEDGER.text().getBytes(UTF_8);
    assertThat(verify(trusting(SampleExport.key(1).verifierKey().toString()), export).valid())
        .isTrue();
    for (SigningKey other :
        List.of(SampleExport.key(2), SigningKey.generate("countersign/other"))) {
      assertThat(verify(trusting(other.verifierKey().toString()), export).problems())
          .singleElement()
          .asString()
          .startsWith("The export is not signed by this key.");
    }
  }

  @Test
  void aRetiredKeyOrOneThatNoRotationNamesSignsNoCheckpoint() {
    SampleExport retired =
        new SampleExport().rotate(SampleExport.key(1)).signWith(SampleExport.KEY).grow(1, "a");
    SampleExport stranger = new SampleExport().grow(1, "a").signWith(SampleExport.key(1));
    assertThat(List.of(problem(retired.text()), problem(stranger.text())))
        .containsOnly("Line 1: The checkpoint is not signed by this key.");
  }

  @Test
  void anExportThatRestsOnARevokedKeyIsRefused() {
    ExportVerifier verifier =
        trusting(SampleExport.key(1).verifierKey() + "\nrevoked " + SampleExport.KEY.verifierKey());
    assertThat(verify(verifier, LEDGER.text().getBytes(UTF_8)).valid()).isTrue();
    assertThat(
            verify(verifier, new SampleExport().rotate(SampleExport.key(2)).text().getBytes(UTF_8))
                .problems())
        .singleElement()
        .asString()
        .contains("rests on the revoked key");
  }

  @Test
  void onlyTheFullCheckSeesWhatTheSignerGotWrong() {
    byte[] unlinked =
        new SampleExport().grow(3, "a").forget("task:T-1").grow(1, "a").text().getBytes(UTF_8);
    byte[] foreign =
        new SampleExport()
            .signWith(SampleExport.key(1))
            .grow(1, "a")
            .signWith(SampleExport.KEY)
            .text()
            .getBytes(UTF_8);
    ExportVerifier full = new ExportVerifier(TRUSTED, null, true);
    assertThat(verify(full, unlinked).problems())
        .containsExactly("Line 6: Entry 4 does not follow the entry before it in its chain.");
    assertThat(verify(full, foreign).problems())
        .containsExactly("Line 3: Entry 1 is not signed by this key.");
    assertThat(verify(new ExportVerifier(TRUSTED, null, false), foreign).valid()).isTrue();
  }

  @Test
  void signedEntriesOfAnotherVersionDoNotGiveTheRoot() {
    String header = new SampleExport().grow(4, "a").text().lines().findFirst().orElseThrow();
    assertThat(problem(new SampleExport().grow(4, "b").changed(lines -> lines.set(0, header))))
        .startsWith("The entries do not give the checkpoint's root.");
  }

  @Property(seed = "5", tries = 30)
  void aLedgerExtendsItsOwnPastAndNoFork(
      @ForAll @IntRange(max = 9) int common, @ForAll @IntRange(max = 9) int later)
      throws IOException {
    SampleExport ledger = new SampleExport().grow(common, "a").grow(1, "kept");
    String evidence = "{\n \"checkpoint\": " + Json.write(ledger.checkpoint()) + "\n}";
    List<String> older =
        List.of("\uFEFF" + ledger.checkpoint().replace("\n", "\r\n"), ledger.text(), evidence);
    String fork = new SampleExport().grow(common, "a").grow(1, "dropped").checkpoint();
    ledger.grow(later, "b");
    if (later % 2 == 1) {
      ledger.rotate(SampleExport.key(1));
    }
    for (String file : older) {
      assertThat(since(file, ledger).sinceSize()).isEqualTo(common + 2);
    }
    assertThat(since(fork, ledger).problems())
        .singleElement()
        .asString()
        .startsWith("The ledger has forked: its first %d entries".formatted(common + 2));
  }

  @Test
  void anOlderCheckpointMustBeShorterSignedAndOfThisLedger() throws IOException {
    SampleExport ledger = new SampleExport().grow(2, "a");
    Checkpoint head = new Checkpoint(3, ledger.root());
    assertThat(since(LEDGER.checkpoint(), ledger).problems().getFirst())
        .contains("covers 20 entries, and the export only 3");
    assertThat(since(head.sign(SampleExport.key(2)), ledger).problems().getFirst())
        .contains("is not signed by the key");
    assertThat(since(head.sign(SigningKey.generate("other")), ledger).problems().getFirst())
        .contains("another ledger");
    assertThatThrownBy(() -> since("Minutes of the meeting", ledger))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("old holds no checkpoint.");
  }

  private static ExportVerification since(String file, SampleExport ledger) throws IOException {
    EarlierCheckpoint older =
        EarlierCheckpoint.read(new ByteArrayInputStream(file.getBytes(UTF_8)), "old");
    return verify(new ExportVerifier(TRUSTED, older, false), ledger.text().getBytes(UTF_8));
  }

  private static ExportVerifier trusting(String keyFile) {
    return new ExportVerifier(TrustedKeys.parse(keyFile), null, false);
  }

  private static String problem(String export) {
    return String.join(
        "\n", verify(new ExportVerifier(TRUSTED, null, false), export.getBytes(UTF_8)).problems());
  }

  private static ExportVerification verify(ExportVerifier verifier, byte[] export) {
    try {
      return verifier.verify(() -> new ByteArrayInputStream(export), (_, _) -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
