package org.countersign.core.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.junit.jupiter.api.Test;

class CosignatureTest {
  private static final SigningKey LEDGER = SigningKey.generate("example.org/ledger");
  private static final SigningKey WITNESS = SigningKey.generate("example.org/witness");
  private static final WitnessKey KEY = new WitnessKey(WITNESS.verifierKey());
  private static final Instant TIME = Instant.ofEpochSecond(1_900_000_000);
  private static final Hash ROOT = Hash.ofLeaf(new byte[0]);
  private static final String NOTE = new Checkpoint(7, ROOT).sign(LEDGER);
  private static final String COSIGNED = Cosignature.add(NOTE, WITNESS, TIME);

  @Test
  void theLineIsWhatC2spDescribesAndTheJdkVerifiesIt() throws GeneralSecurityException {
    String[] words = COSIGNED.substring(NOTE.length()).strip().split(" ", -1);
    byte[] line = Base64.getDecoder().decode(words[2]);
    byte[] raw = WITNESS.verifierKey().bytes();
    MessageDigest id = MessageDigest.getInstance("SHA-256");
    id.update("example.org/witness\n\4".getBytes(UTF_8));
    assertThat(words).startsWith("\u2014", "example.org/witness");
    assertThat(line).hasSize(76).startsWith(Arrays.copyOf(id.digest(raw), 4));
    assertThat(ByteBuffer.wrap(line).getLong(4)).isEqualTo(1_900_000_000);

    byte[] encoded =
        HexFormat.of().parseHex("302a300506032b6570032100" + HexFormat.of().formatHex(raw));
    Signature jdk = Signature.getInstance("Ed25519");
    jdk.initVerify(
        KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(encoded)));
    jdk.update(
        ("cosignature/v1\ntime 1900000000\nexample.org/ledger\n7\n" + ROOT.base64() + "\n")
            .getBytes(UTF_8));
    assertThat(jdk.verify(Arrays.copyOfRange(line, 12, 76))).isTrue();
    assertThat(Checkpoint.open(COSIGNED, LEDGER.verifierKey()).size()).isEqualTo(7);
  }

  @Test
  void onlyTheWitnessesOwnLineCounts() {
    SigningKey namesake = SigningKey.generate("example.org/witness");
    assertThat(Cosignature.time(Cosignature.add(NOTE, namesake, TIME), KEY)).isEmpty();
    assertThat(
            Cosignature.time(
                Cosignature.add(Cosignature.add(NOTE, namesake, Instant.now()), WITNESS, TIME),
                KEY))
        .contains(TIME);
    assertThatThrownBy(() -> Cosignature.time(COSIGNED.replace("\n7\n", "\n8\n"), KEY))
        .isInstanceOf(Unverifiable.class);
  }

  @Property(tries = 300, seed = "9")
  void aChangedCharacterNeverGivesAnotherTime(
      @ForAll @IntRange(max = 9999) int place,
      @ForAll @CharRange(from = '\n', to = '~') char other) {
    StringBuilder changed = new StringBuilder(COSIGNED);
    changed.setCharAt(place % COSIGNED.length(), other);
    try {
      Cosignature.time(changed.toString(), KEY)
          .ifPresent(time -> {
            assertThat(time).isEqualTo(TIME);
            assertThat(Checkpoint.claimedBy(changed.toString())).isEqualTo(new Checkpoint(7, ROOT));
          });
    } catch (Unverifiable refused) {
      assertThat(changed.toString()).isNotEqualTo(COSIGNED);
    }
  }

  @Test
  void aKeyReadsBackAndNoOtherTextIsOne() {
    assertThat(WitnessKey.parse("\uFEFF " + KEY + "\r\n")).isEqualTo(KEY);
    assertThatThrownBy(() -> WitnessKey.parse(LEDGER.verifierKey().toString()))
        .hasMessageContaining("such as a ledger's");
    for (String text :
        List.of(
            "",
            "a+b+",
            "a+00000000+BA==",
            " " + KEY.toString().substring(KEY.name().length()),
            "x" + KEY,
            KEY + "AAAA")) {
      assertThatThrownBy(() -> WitnessKey.parse(text))
          .isInstanceOfSatisfying(
              Refusal.class, e -> assertThat(e.code()).isEqualTo("bad-witness-key"));
    }
  }
}
