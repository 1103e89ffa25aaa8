package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.Vectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SignatureFormatsTest {
  private static final SigningKey KEY = SigningKey.fromSeed("example.org/log", new byte[32]);

  @Test
  void signedNoteVector() throws IOException {
    JsonNode example = Vectors.example("signedNote");
    VerifierKey key = VerifierKey.parse(example.get("vkey").stringValue());
    String note = example.get("note").stringValue();
    assertThat(key).hasToString(example.get("vkey").stringValue());
    assertThat(SignedNote.open(note, key, "It")).isEqualTo("This is an example message.\n");
    assertThatThrownBy(() -> SignedNote.open(note.replace("This", "That"), key, "It"))
        .hasMessage("It does not match its signature.");
  }

  @Test
  void dsseVector() throws Exception {
    JsonNode example = Vectors.example("dsse");
    JsonNode envelope = example.get("envelope");
    byte[] signed =
        Dsse.signedBytes(
            envelope.get("payloadType").stringValue(), envelope.get("payload").binaryValue());
    assertThat(signed).asString(UTF_8).isEqualTo(example.get("pae").stringValue());

    String p256 = "3059301306072a8648ce3d020106082a8648ce3d03010703420004";
    String point =
        example.get("publicKeyXHex").stringValue() + example.get("publicKeyYHex").stringValue();
    Signature ecdsa = Signature.getInstance("SHA256withECDSAinP1363Format");
    ecdsa.initVerify(
        KeyFactory.getInstance("EC")
            .generatePublic(new X509EncodedKeySpec(HexFormat.of().parseHex(p256 + point))));
    ecdsa.update(signed);
    assertThat(ecdsa.verify(envelope.at("/signatures/0/sig").binaryValue())).isTrue();
  }

  @Test
  void aNoteMayCarryOtherSignaturesButNeedsOurs() {
    String ours = SignedNote.sign("text\n", KEY);
    String theirs = SignedNote.sign("text\n", SigningKey.generate("witness"));
    String both = theirs + ours.substring("text\n\n".length());
    assertThat(SignedNote.open(both, KEY.verifierKey(), "It")).isEqualTo("text\n");
    assertThatThrownBy(() -> SignedNote.open(theirs, KEY.verifierKey(), "It"))
        .hasMessage("It is not signed by this key.");
  }

  @Test
  void aCheckpointIsANoteOfOriginSizeAndRoot() {
    Checkpoint checkpoint = new Checkpoint(12, Hash.ofLeaf(new byte[0]));
    String root = checkpoint.root().base64();
    assertThat(checkpoint.sign(KEY)).startsWith("example.org/log\n12\n" + root + "\n\n");
    assertThat(Checkpoint.open(checkpoint.sign(KEY), KEY.verifierKey())).isEqualTo(checkpoint);
    for (String text :
        List.of(
            "other\n12\n" + root + "\n",
            "example.org/log\n012\n" + root + "\n",
            "example.org/log\n12\n",
            "example.org/log\n12\nAAAA\n")) {
      assertThatThrownBy(() -> Checkpoint.open(SignedNote.sign(text, KEY), KEY.verifierKey()))
          .isInstanceOf(Unverifiable.class);
    }
  }

  @Test
  void aKeyReadsAsPeopleSaveIt() {
    assertThat(VerifierKey.parse("\uFEFF \r\n" + KEY.verifierKey() + "\r\n\r\n"))
        .isEqualTo(KEY.verifierKey());
  }

  @Test
  void whatIsNoKeyIsRefused() {
    String key = KEY.verifierKey().toString();
    byte[] smallOrder = new byte[33];
    smallOrder[0] = 1;
    smallOrder[1] = 1;
    for (String text :
        List.of(
            "",
            "a+b",
            "x" + key,
            key + "\n" + key,
            key.substring(0, key.length() - 4),
            "a+00000000+" + Base64.getEncoder().encodeToString(smallOrder))) {
      assertThatThrownBy(() -> VerifierKey.parse(text))
          .isInstanceOfSatisfying(
              Refusal.class, e -> assertThat(e.code()).isEqualTo("bad-verifier-key"));
    }
  }

  @Test
  void base64HasOneSpelling() {
    assertThat(StrictBase64.decode("+w==", "It")).containsExactly(0xfb);
    for (String text : List.of("+x==", "+w", "-w==", "+w==\n")) {
      assertThatThrownBy(() -> StrictBase64.decode(text, "It"))
          .hasMessage("It is not standard base64.");
    }
  }
}
