package org.countersign.cli.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;

/**
 * The file of the key that signs bundles: one line, written as Go's signed notes write a signer.
 */
final class BundleKey {
  private static final String NAME = "threats";
  private static final Pattern LINE =
      Pattern.compile("PRIVATE\\+KEY\\+" + NAME + "\\+([0-9a-f]{8})\\+([A-Za-z0-9+/]{44})");
  private static final byte ED25519 = 1;

  private BundleKey() {}

  /** Makes the file, for this user alone, if there is none. */
  static SigningKey of(Invocation invocation, String file) {
    Path path = invocation.resolve(file);
    return Files.exists(path) ? read(invocation, file) : create(invocation, file, path);
  }

  private static SigningKey read(Invocation invocation, String file) {
    Matcher line =
        LINE.matcher(new String(new UserFiles(invocation).start(file, 200), UTF_8).strip());
    if (line.matches()) {
      SigningKey key =
          SigningKey.fromSeed(
              NAME, Arrays.copyOfRange(Base64.getDecoder().decode(line.group(2)), 1, 33));
      if (key.verifierKey().id().equals(line.group(1))) {
        return key;
      }
    }
    throw Refusal.badInput(
        "bad-signing-key",
        "%s is not a key for bundles.".formatted(file),
        "Name the file that this command once made, or a new one.");
  }

  private static SigningKey create(Invocation invocation, String file, Path path) {
    SigningKey key = SigningKey.generate(NAME);
    byte[] typed = ByteBuffer.allocate(33).put(ED25519).put(key.seed()).array();
    try {
      Files.writeString(
          Files.createFile(
              path,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
          String.join(
                  "+",
                  "PRIVATE",
                  "KEY",
                  NAME,
                  key.verifierKey().id(),
                  Base64.getEncoder().encodeToString(typed))
              + "\n");
    } catch (IOException e) {
      throw UserFiles.unwritable(file, e);
    }
    invocation
        .output()
        .progress("Made a new key in %s. Keep it secret, and on this machine.".formatted(file));
    return key;
  }
}
