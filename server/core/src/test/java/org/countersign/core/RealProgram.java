package org.countersign.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** An installed program that runs in a folder of the test's. The test is skipped without it. */
public record RealProgram(Path program, Path folder) {
  public record Ran(int status, String output) {}

  public static RealProgram find(String name, Path folder) {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(":", -1))
            .map(place -> Path.of(place, name))
            .filter(Files::isExecutable)
            .findFirst();
    if ("1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      assertThat(found).as(name).isPresent();
    }
    assumeTrue(found.isPresent(), name + " is missing");
    return new RealProgram(found.orElseThrow(), folder);
  }

  /** The arguments are a shell's. Fails unless the program succeeds. */
  public String run(byte[] input, String arguments) {
    Ran ran = attempt(input, arguments);
    assertThat(ran.status()).as(ran.output()).isZero();
    return ran.output();
  }

  public Ran attempt(byte[] input, String arguments) {
    try {
      ProcessBuilder builder =
          new ProcessBuilder("/bin/sh", "-c", "\"$0\" " + arguments, program.toString())
              .directory(folder.toFile())
              .redirectInput(Files.write(folder.resolve("input"), input).toFile())
              .redirectErrorStream(true);
      builder.environment().clear();
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Ran(process.waitFor(), output);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
