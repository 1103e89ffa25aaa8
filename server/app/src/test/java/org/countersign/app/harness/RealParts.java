package org.countersign.app.harness;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.team.Harness;
import org.countersign.runner.RunnerDoctor;

/** Skips a test whose real part is missing, or fails it if all tests were asked for. */
public final class RealParts {
  private RealParts() {}

  /** Installed once for each checkout. */
  public static Path installed(Harness harness) {
    Home cache = new Home(Path.of(System.getProperty("countersign.checkout"), "target"));
    try {
      return new HarnessInstaller(cache).install(harness);
    } catch (Refusal refusal) {
      missing(refusal.getMessage());
      throw refusal;
    }
  }

  public static void requireSandbox(Home home) {
    RunnerDoctor.checks(home).stream()
        .filter(check -> check.outcome() == Check.Outcome.FAIL)
        .forEach(check -> missing(check.detail()));
  }

  public static void requireNpm() {
    if (Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .noneMatch(folder -> Files.isExecutable(Path.of(folder, "npm")))) {
      missing("npm is not installed.");
    }
  }

  /** The system's own, since a sandbox sees no other. */
  public static void requirePip() {
    if (!Files.isExecutable(Path.of("/usr/bin/pip3"))) {
      missing("pip is not installed.");
    }
  }

  public static void missing(String why) {
    if ("1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      throw new AssertionError(why);
    }
    abort(why);
  }
}
