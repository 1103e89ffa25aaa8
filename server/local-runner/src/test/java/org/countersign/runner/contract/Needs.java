package org.countersign.runner.contract;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Skips a test whose real part is missing, or fails it where every test has to run. */
public final class Needs {
  private static final boolean EVERY_TEST = "1".equals(System.getenv("COUNTERSIGN_TEST_ALL"));

  private Needs() {}

  /** For a test that is slow, or that needs root. */
  public static void everyTest() {
    assumeTrue(EVERY_TEST, "it runs only with COUNTERSIGN_TEST_ALL=1");
  }

  public static void that(boolean there, String whatIsMissing) {
    if (EVERY_TEST) {
      assertTrue(there, whatIsMissing);
    }
    assumeTrue(there, whatIsMissing);
  }

  public static void program(String name) {
    that(
        Stream.of("/usr/local/bin", "/usr/bin", "/bin")
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
        name + " is not installed under /usr");
  }
}
