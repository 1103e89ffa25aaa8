package org.countersign.core.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.peer.Cards.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKeygen;
import org.countersign.core.signature.SshSignature;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeerCardTest {
  private static final Cards BIRCH = Cards.of("birch");
  private static final String TEXT = BIRCH.text();

  @Test
  void readsAlikeAfterMailAndEditors() {
    assertThat(
            List.of(
                TEXT,
                "\uFEFF" + TEXT.replace("\n", "\r\n"),
                TEXT.replace("\n", " \n\n\t"),
                TEXT.replace('\n', ' '),
                TEXT.replace(' ', '\u00A0'),
                "Hello,\n\n" + TEXT.replaceAll("(?m)^", "> > ") + "\nRegards\n"))
        .allSatisfy(pasted -> assertThat(PeerCard.read(pasted)).isEqualTo(BIRCH.card()));
  }

  @Property(tries = 150, seed = "9")
  void noEditPassesAsAnotherCard(
      @ForAll @IntRange(max = 5000) int where, @ForAll char typed, @ForAll boolean cut) {
    int at = where % TEXT.length();
    String edited = TEXT.substring(0, at) + (cut ? "" : typed + TEXT.substring(at + 1));
    try {
      assertThat(Introduction.read(edited, "birch")).isEqualTo(Introduction.read(TEXT, null));
    } catch (Refusal refusal) {
      assertThat(refusal.kind()).isEqualTo(Refusal.Kind.BAD_INPUT);
    }
  }

  @Test
  void refusesWhatItsOwnKeyDidNotSign() {
    refuses("card-altered", () -> PeerCard.read(TEXT.replace("example.org", "example.net")));
    refuses(
        "card-altered", () -> PeerCard.read(BIRCH.card().signedBy(SigningKey.generate("other"))));
    refuses("card-invalid", () -> PeerCard.read(TEXT + Cards.of("alder").text()));
    refuses("card-invalid", () -> Introduction.read(TEXT, "alder"));
    refuses(
        "card-invalid",
        () -> Introduction.read(TEXT.lines().skip(3).findFirst().orElseThrow(), "birch"));
  }

  @Test
  void passesOverAFieldOfALaterRelease() {
    String signed = TEXT.substring(0, TEXT.indexOf("-----BEGIN")) + "colour: light green\n";
    assertThat(
            PeerCard.read(
                signed
                    + SshSignature.sign(signed.getBytes(UTF_8), PeerCard.NAMESPACE, BIRCH.key())))
        .isEqualTo(BIRCH.card());
  }

  @Test
  void theFingerprintCoversTheNameAndEveryKey() {
    PublicKeys own = BIRCH.card().keys();
    PublicKeys other = Cards.of("birch").card().keys();
    assertThat(
            List.of(
                own.fingerprint("birch"),
                own.fingerprint("alder"),
                new PublicKeys(other.signing(), own.age(), own.ledger(), own.witness())
                    .fingerprint("birch"),
                new PublicKeys(own.signing(), other.age(), own.ledger(), own.witness())
                    .fingerprint("birch"),
                new PublicKeys(own.signing(), own.age(), other.ledger(), own.witness())
                    .fingerprint("birch"),
                new PublicKeys(own.signing(), own.age(), own.ledger(), other.witness())
                    .fingerprint("birch")))
        .doesNotHaveDuplicates()
        .allMatch(each -> each.matches("([0-9a-f]{4} ){7}[0-9a-f]{4}"));
  }

  @Test
  void sshKeygenVerifiesACard(@TempDir Path folder) throws IOException {
    int signature = TEXT.indexOf("-----BEGIN");
    Files.writeString(folder.resolve("signers"), "birch " + BIRCH.signer().line() + "\n");
    Files.writeString(folder.resolve("sig"), TEXT.substring(signature));
    assertThat(
            new SshKeygen(folder)
                .run(
                    TEXT.substring(0, signature).getBytes(UTF_8),
                    "-Y verify -f signers -I birch -n countersign-card -s sig"))
        .startsWith("Good");
  }

  @Test
  void aWoufTeamIsKnownByItsKeyOrItsLine(@TempDir Path folder) {
    SshKeygen keygen = new SshKeygen(folder);
    String key = keygen.key("ed25519");
    String line = "alder namespaces=\"wouf-a2a\" " + key;
    String others = "# Our peers\r\n\r\ncedar " + BIRCH.signer().line() + "\r\n";
    Introduction alder = Introduction.read(key, "alder");

    assertThat(alder.dialect()).isEqualTo(Dialect.WOUF);
    assertThat(keygen.run(new byte[0], "-l -f ed25519.pub"))
        .contains(" " + alder.fingerprint() + " ");
    assertThat(Introduction.read("\uFEFF" + line.replace("\n", "\r\n"), null)).isEqualTo(alder);
    assertThat(Introduction.read(others + line, "alder")).isEqualTo(alder);
    refuses("peer-name-needed", () -> Introduction.read(key, null));
    refuses("peer-name-needed", () -> Introduction.read(others + line, null));
    refuses("card-invalid", () -> Introduction.read(others, "alder"));
    refuses("card-invalid", () -> Introduction.read("alder cert-authority " + key, null));
    refuses("card-invalid", () -> Introduction.read(line.replace("wouf-a2a", "git"), null));
    assertThatThrownBy(() -> Introduction.read(keygen.key("ecdsa-256"), "alder"))
        .hasMessageContaining("this key is ecdsa-sha2-nistp256");
  }
}
