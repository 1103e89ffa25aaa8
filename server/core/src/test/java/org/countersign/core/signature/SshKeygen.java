package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The real ssh-keygen, in a folder of its own. */
record SshKeygen(Path folder) {
  private static final Path PROGRAM = Path.of("/usr/bin/ssh-keygen");

  SshKeygen {
    if ("1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      assertThat(PROGRAM).isExecutable();
    }
    assumeTrue(Files.isExecutable(PROGRAM), "ssh-keygen is missing");
  }

  /** Makes a key, such as {@code rsa-2048}, unless it is there, and returns its public line. */
  String key(String kind) {
    if (!Files.exists(folder.resolve(kind))) {
      String type = kind.replace("-", " -b ");
      run(new byte[0], "-q -N '' -C 'a comment' -f %s -t %s".formatted(kind, type));
    }
    return read(kind + ".pub");
  }

  String sign(String kind, byte[] message, String options) {
    key(kind);
    return run(message, "-q -Y sign -f %s %s".formatted(kind, options));
  }

  String read(String file) {
    try {
      return Files.readString(folder.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String run(byte[] input, String arguments) {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", PROGRAM + " " + arguments)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().clear();
    try {
      Process process = builder.start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(input);
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
