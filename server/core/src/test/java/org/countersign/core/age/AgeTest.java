package org.countersign.core.age;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.countersign.core.Json;
import org.countersign.core.RealProgram;
import org.countersign.core.Refusal;
import org.countersign.core.signature.Unverifiable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgeTest {
  private static final int CHUNK = 64 << 10;
  private static final int TAG = 16;
  private static final AgeIdentity OWN = AgeIdentity.generate();
  private static final AgeIdentity OTHER = AgeIdentity.generate();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK})
  void theRealAgeOpensOursAndWeOpenIts(int length) throws IOException {
    RealProgram age = RealProgram.find("age", folder);
    Files.writeString(folder.resolve("identity"), OWN.secretText() + "\n");
    byte[] plain = new byte[length];
    new Random(length).nextBytes(plain);

    age.run(Age.encrypt(plain, OWN.recipient()), "--decrypt -i identity > opened");
    age.run(plain, "-r %s -r %s > theirs".formatted(OTHER.recipient(), OWN.recipient()));

    assertThat(folder.resolve("opened")).hasBinaryContent(plain);
    assertThat(Age.decrypt(Files.readAllBytes(folder.resolve("theirs")), List.of(OWN)))
        .isEqualTo(plain);
  }

  @Test
  void theRealKeygenDerivesTheSameRecipient() {
    RealProgram keygen = RealProgram.find("age-keygen", folder);

    assertThat(AgeRecipient.parse(keygen.run(OWN.secretText().getBytes(UTF_8), "-y")))
        .isEqualTo(AgeIdentity.fromSeed(OWN.seed()).recipient())
        .isEqualTo(Json.read(Json.write(OWN.recipient()), AgeRecipient.class));
  }

  @Test
  void anyOfTheIdentitiesOpensAndNoOtherDoes() {
    byte[] file = Age.encrypt(new byte[] {42}, OWN.recipient());

    assertThat(Age.decrypt(file, List.of(OTHER, OWN))).containsExactly(42);
    assertThatThrownBy(() -> Age.decrypt(file, List.of(OTHER)))
        .hasMessage("The text is encrypted to another key.");
  }

  @Test
  void aChangedOrShortenedFileOpensToNothing() {
    byte[] file = Age.encrypt(new byte[] {42}, OWN.recipient());
    for (int i = 0; i < file.length; i++) {
      byte[] changed = file.clone();
      changed[i] ^= 1;
      assertRefused(changed);
      assertRefused(Arrays.copyOf(file, i));
    }
    assertRefused(Arrays.copyOf(file, file.length + 1));
  }

  @Test
  void aFileCutOrLengthenedAtTheEndOfAChunkOpensToNothing() {
    byte[] file = Age.encrypt(new byte[2 * CHUNK], OWN.recipient());

    assertRefused(Arrays.copyOf(file, file.length - CHUNK - TAG));
    assertRefused(Arrays.copyOf(file, file.length + 1));
  }

  @Test
  void aMistypedOrWorthlessRecipientIsRefused() {
    String good = OWN.recipient().text();
    for (String text :
        List.of(
            "",
            "age1",
            good.substring(0, good.length() - 1) + (good.endsWith("q") ? "p" : "q"),
            good.toUpperCase(Locale.ROOT),
            good.replace("age1", "age1\u00e9"),
            OWN.secretText(),
            new KeyText("age").write(new byte[32]))) {
      assertThatThrownBy(() -> AgeRecipient.parse(text))
          .isInstanceOf(Refusal.class)
          .hasMessageStartingWith("This is not an age recipient");
    }
  }

  private static void assertRefused(byte[] file) {
    assertThatThrownBy(() -> Age.decrypt(file, List.of(OWN)), "%d bytes", file.length)
        .isInstanceOf(Unverifiable.class);
  }
}
