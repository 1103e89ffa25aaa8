package org.countersign.app.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.keys.KeyPurpose.GIT;
import static org.countersign.app.keys.KeyPurpose.PROVIDER;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrappingKeysTest {
  private static final byte[] SECRET = "a secret".getBytes(UTF_8);

  @TempDir Path home;

  @Test
  void aSecretComesBackAfterARestartFromOnePrivateKeyFile() throws IOException {
    Wrapped wrapped = keys().wrap(PROVIDER, SECRET, "here");
    Wrapped again = keys().wrap(PROVIDER, SECRET, "here");
    assertThat(keys().unwrap(PROVIDER, wrapped, "here")).isEqualTo(SECRET);
    assertThat(again.keyId()).isEqualTo(wrapped.keyId());
    assertThat(again.bytes())
        .isNotEqualTo(wrapped.bytes())
        .asString(UTF_8)
        .doesNotContain("secret");
    assertThat(permissions(file(wrapped))).isEqualTo("rw-------");
    assertThat(permissions(home.resolve("keys"))).isEqualTo("rwx------");
  }

  @Test
  void opensOnlyUnchangedAndForItsOwnContextAndPurpose() {
    Wrapped wrapped = keys().wrap(PROVIDER, SECRET, "here");
    keys().wrap(GIT, SECRET, "here");
    assertThat(refusal(PROVIDER, wrapped, "there").code()).isEqualTo("wrapped-value-altered");
    assertThat(refusal(GIT, wrapped, "here").code()).isEqualTo("wrapping-key-missing");
    Wrapped climbing = new Wrapped("../provider/" + wrapped.keyId(), wrapped.bytes());
    assertThat(refusal(GIT, climbing, "here").code()).isEqualTo("wrapped-value-altered");
    Wrapped cut = new Wrapped(wrapped.keyId(), new byte[5]);
    assertThat(refusal(PROVIDER, cut, "here").code()).isEqualTo("wrapped-value-altered");
    wrapped.bytes()[14] ^= 1;
    assertThat(refusal(PROVIDER, wrapped, "here").code()).isEqualTo("wrapped-value-altered");
  }

  @Test
  void aLostKeyIsNamedEvenAfterANewOneWasMade() throws IOException {
    Wrapped wrapped = keys().wrap(PROVIDER, SECRET, "here");
    Files.delete(file(wrapped));
    keys().wrap(PROVIDER, SECRET, "here");
    assertThat(refusal(PROVIDER, wrapped, "here"))
        .hasMessageContaining(file(wrapped) + " is missing");
    Files.write(file(wrapped), new byte[16]);
    assertThat(refusal(PROVIDER, wrapped, "here")).hasMessageContaining("is damaged");
  }

  @Test
  void sharedKeysAreReadFromAFlatFolderAndNeverMade() throws IOException {
    Wrapped own = keys().wrap(PROVIDER, SECRET, "here");
    assertThat(keys().areShared()).isFalse();
    Files.move(file(own), home.resolve("keys/provider." + own.keyId()));
    Files.delete(home.resolve("keys/provider"));
    Files.write(home.resolve("keys/provider.0002-0123456789abcdef"), new byte[32]);

    assertThat(keys().unwrap(PROVIDER, own, "here")).isEqualTo(SECRET);
    assertThat(keys().wrap(PROVIDER, SECRET, "here").keyId()).isEqualTo("0002-0123456789abcdef");
    assertThat(assertThrows(Refusal.class, () -> keys().wrap(GIT, SECRET, "here")))
        .hasMessageContaining("git.* is missing");
    assertThat(home.resolve("keys").toFile().list()).hasSize(2);
  }

  private WrappingKeys keys() {
    return new WrappingKeys(new Home(home));
  }

  private Path file(Wrapped wrapped) {
    return home.resolve("keys/provider").resolve(wrapped.keyId());
  }

  private Refusal refusal(KeyPurpose purpose, Wrapped wrapped, String context) {
    return assertThrows(Refusal.class, () -> keys().unwrap(purpose, wrapped, context));
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
