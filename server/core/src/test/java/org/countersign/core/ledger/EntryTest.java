package org.countersign.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class EntryTest {
  private static final SigningKey KEY = SigningKey.fromSeed("ledger", new byte[32]);

  @Test
  void bytesAndSignatureAreAsDocumented() {
    String json = new String(entry(Map.of("n", 1L, "Mixed_case", List.of(true))).bytes(), UTF_8);
    String unsigned = json.replaceFirst("\"signature\":\"[^\"]+\",", "");
    assertThat(unsigned)
        .isEqualTo(
            """
            {"actor":"server","chain":"authority","data":{"Mixed_case":[true],"n":1},\
            "format":"countersign-entry/1","index":7,"key":"%s","kind":"note","origin":"ledger",\
            "previous":null,"time":"1970-01-01T00:00:00.000Z"}\
            """
                .formatted(KEY.verifierKey().id()));
    byte[] signature =
        Base64.getDecoder().decode(Json.MAPPER.readTree(json).get("signature").stringValue());
    byte[] signed = ("countersign-entry/1\0" + unsigned).getBytes(UTF_8);
    assertThat(KEY.verifierKey().verifies(signed, signature)).isTrue();
  }

  @Property(seed = "1", tries = 100)
  void anyNameAndTextComeBack(@ForAll String name, @ForAll String text) {
    Entry opened = Entry.open(entry(Map.of(name, text)).bytes(), 7, KEY.verifierKey());
    assertThat(opened.data().get(name).stringValue()).isEqualTo(text);
  }

  @Test
  void noByteCanChange() {
    byte[] bytes = entry(Map.of("n", 1)).bytes();
    for (int i = 0; i < bytes.length; i++) {
      byte[] changed = bytes.clone();
      changed[i] ^= 1;
      assertThatThrownBy(() -> Entry.open(changed, 7, KEY.verifierKey()))
          .isInstanceOf(Unverifiable.class);
    }
  }

  @Test
  void hasOneSpellingOnePlaceAndOneLedger() {
    byte[] bytes = entry(Map.of()).bytes();
    byte[] spaced = (new String(bytes, UTF_8) + " ").getBytes(UTF_8);
    assertThatThrownBy(() -> Entry.open(spaced, 7, KEY.verifierKey()))
        .hasMessage("Entry 7 is not canonical JSON.");
    assertThatThrownBy(() -> Entry.open(bytes, 8, KEY.verifierKey()))
        .hasMessage("Entry 8 was signed as entry 7.");
    SigningKey renamed = SigningKey.fromSeed("other", KEY.seed());
    assertThatThrownBy(() -> Entry.open(bytes, 7, renamed.verifierKey()))
        .hasMessage("Entry 7 is not signed by this key.");
  }

  @Test
  void aLaterReleaseMayAddSignedMembers() {
    ObjectNode json = (ObjectNode) Json.MAPPER.readTree(entry(Map.of()).bytes());
    json.put("later", 1).remove("signature");
    String signed = "countersign-entry/1\0" + new String(CanonicalJson.bytes(json), UTF_8);
    json.put("signature", Base64.getEncoder().encodeToString(KEY.sign(signed.getBytes(UTF_8))));
    assertThat(Entry.open(CanonicalJson.bytes(json), 7, KEY.verifierKey()).kind())
        .isEqualTo("note");
  }

  @Test
  void holdsExactlyTheStatedNumberOfBytes() {
    int room = Entry.MAX_BYTES - entry(Map.of("a", "")).bytes().length;
    assertThat(entry(Map.of("a", "x".repeat(room))).bytes()).hasSize(65_535);
    assertThatThrownBy(() -> entry(Map.of("a", "x".repeat(room + 1))))
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).isEqualTo("entry-too-large"));
  }

  @Test
  void aSaltedDigestFitsOnlyItsSaltAndText() {
    byte[] salt = new byte[32];
    String digest = SaltedDigest.of(salt, "yes".getBytes(UTF_8));
    assertThat(digest)
        .isEqualTo("4a588b3fea1546a87916b48b8775b7dc3dc059804d9e32e319290ac89a4a335b");
    assertThat(SaltedDigest.matches(digest, salt, "yes".getBytes(UTF_8))).isTrue();
    assertThat(SaltedDigest.matches(digest, SaltedDigest.newSalt(), "yes".getBytes(UTF_8)))
        .isFalse();
    assertThat(SaltedDigest.matches(digest, new byte[31], "\0yes".getBytes(UTF_8))).isFalse();
  }

  private static Entry entry(Map<String, ?> data) {
    return new Entry.Draft(Chains.AUTHORITY, "note", Instant.EPOCH, "server", data)
        .sign(7, null, KEY);
  }
}
