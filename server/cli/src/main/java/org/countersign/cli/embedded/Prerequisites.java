package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Check.Outcome;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.runner.RunnerDoctor;
import org.countersign.runner.container.ContainerDoctor;

/** What the embedded default needs of the machine. A start is refused while one of them fails. */
public final class Prerequisites {
  private static final long MIB = 1 << 20;
  private static final long LEAST_SPACE = 512 * MIB;
  private static final long COMFORTABLE_SPACE = 4096 * MIB;

  private Prerequisites() {}

  /** Changes nothing, and does not make the home. */
  public static List<Check> checks(Home home) {
    String system = System.getProperty("os.name");
    if (!system.equals("Linux")) {
      return List.of(
          new Check(
              "platform",
              Outcome.FAIL,
              "The server needs Linux, and this is %s. See README.md.".formatted(system)));
    }
    List<Check> checks = new ArrayList<>();
    checks.add(
        new Check(
            "platform",
            Outcome.PASS,
            "Linux %s on %s"
                .formatted(System.getProperty("os.version"), System.getProperty("os.arch"))));
    checks.add(java());
    checks.add(home(home.root()));
    checks.add(space(home.root()));
    checks.add(attempt("postgresql", () -> describe(PostgresInstallation.forHome(home))));
    checks.add(attempt("build", () -> Build.ofCheckout().war().toString()));
    if (Files.exists(home.networkSettings())) {
      checks.add(attempt("network", () -> CompanyNetwork.of(home, Files::readAllBytes).describe()));
    }
    if (Files.exists(home.serverSettings())) {
      checks.add(attempt("server", () -> ServerSettings.of(home, Files::readAllBytes).describe()));
    }
    if (Files.exists(home.monitoringSettings())) {
      checks.add(
          attempt("monitoring", () -> MonitoringSettings.of(home, Files::readAllBytes).describe()));
    }
    checks.addAll(runner(home));
    return checks;
  }

  static void require(List<Check> checks) {
    String failures =
        checks.stream()
            .filter(check -> check.outcome() == Outcome.FAIL)
            .map(check -> check.name() + ": " + check.detail())
            .collect(Collectors.joining("\n"));
    if (!failures.isEmpty()) {
      throw Refusal.unavailable("not-ready", "The server cannot start here.", failures);
    }
  }

  private static List<Check> runner(Home home) {
    RunnerSettings settings;
    try {
      settings = RunnerSettings.of(home, Files::readAllBytes);
    } catch (Refusal refusal) {
      return List.of(new Check("runner", Outcome.FAIL, refusal.getMessage()));
    }
    return switch (settings.runner()) {
      case LOCAL -> RunnerDoctor.checks(home);
      case CONTAINER -> ContainerDoctor.checks(home, settings, System.getenv());
      case KUBERNETES ->
          List.of(
              new Check(
                  "runner",
                  Outcome.PASS,
                  "Runs are pods, so this machine needs no sandbox. The cluster was not asked."));
    };
  }

  private static Check java() {
    String found = "%s in %s".formatted(Runtime.version(), System.getProperty("java.home"));
    return Runtime.version().feature() == 25
        ? new Check("java", Outcome.PASS, found)
        : new Check("java", Outcome.WARN, found + " is untested. Set JAVA_HOME to a JDK 25.");
  }

  private static Check home(Path root) {
    Path existing = nearestExisting(root);
    try {
      // Java splits a class path at the first, and Payara reads the others as parts of a URL.
      if (root.toString().chars().anyMatch(c -> ":!%".indexOf(c) >= 0)) {
        return badHome("The server cannot run from a path with :, ! or % in it: " + root + ".");
      }
      if (!Files.isDirectory(existing)) {
        return badHome("%s is not a folder.".formatted(existing));
      }
      if (!Files.isWritable(existing)) {
        return badHome("You may not write to %s.".formatted(existing));
      }
      if (!existing.equals(root)) {
        return new Check("home", Outcome.PASS, root + " will be made at the first start");
      }
      if (!Files.getAttribute(root, "unix:uid").equals((int) Processes.userId())) {
        return badHome(
            "%s belongs to %s, so only that user may start it."
                .formatted(root, Files.getOwner(root).getName()));
      }
      String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(root));
      return mode.endsWith("------")
          ? new Check("home", Outcome.PASS, root.toString())
          : new Check(
              "home",
              Outcome.WARN,
              "%s is open to other users (%s). A start closes it.".formatted(root, mode));
    } catch (IOException e) {
      return badHome("%s cannot be read (%s).".formatted(root, e));
    }
  }

  private static Check badHome(String reason) {
    return new Check("home", Outcome.FAIL, reason + " Name another home with --home DIR.");
  }

  private static Check space(Path root) {
    Path existing = nearestExisting(root);
    long free = existing.toFile().getUsableSpace();
    String found = "%,d MiB are free in %s".formatted(free / MIB, existing);
    if (free >= COMFORTABLE_SPACE) {
      return new Check("disk", Outcome.PASS, found);
    }
    return new Check(
        "disk",
        free < LEAST_SPACE ? Outcome.FAIL : Outcome.WARN,
        "Only %s. A start needs %,d MiB, and work some GiB. Free some, or use --home DIR."
            .formatted(found, LEAST_SPACE / MIB));
  }

  private static Path nearestExisting(Path path) {
    Path parent = path.toAbsolutePath().getParent();
    return parent == null || Files.exists(path) ? path : nearestExisting(parent);
  }

  private static String describe(PostgresInstallation postgres) {
    return "%d in %s".formatted(postgres.major(), postgres.bin());
  }

  private static Check attempt(String name, Supplier<String> finding) {
    try {
      return new Check(name, Outcome.PASS, finding.get());
    } catch (Refusal refusal) {
      return new Check(name, Outcome.FAIL, refusal.getMessage());
    }
  }
}
