package org.countersign.cli.doctor;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.countersign.cli.embedded.Prerequisites;
import org.countersign.cli.embedded.ServerStatus;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Program;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Check.Outcome;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.serving.RunnerSettings;

/** Looks at the machine and one home. It needs no server, and changes nothing. */
record Doctor(Invocation invocation, Home home) {
  List<Check> checks() {
    List<Check> checks = new ArrayList<>(Prerequisites.checks(home));
    if (!usesImages()) {
      checks.addAll(harness());
    }
    checks.add(server());
    return checks;
  }

  /** An image brings its own harnesses. */
  private boolean usesImages() {
    try {
      return RunnerSettings.of(home, Files::readAllBytes).runner() != RunnerSettings.Kind.LOCAL;
    } catch (Refusal reportedAsAPrerequisite) {
      return false;
    }
  }

  private List<Check> harness() {
    String name = "claude harness";
    Path folder = home.harnesses().resolve("claude-" + Harnesses.CLAUDE_VERSION);
    if (Files.isExecutable(folder.resolve(Harnesses.CLAUDE_PROGRAM))) {
      return List.of(new Check(name, Outcome.PASS, folder.toString()));
    }
    return List.of(
        new Check(
            name,
            Outcome.WARN,
            "Claude Code %s is not installed. For bots that use it, run `%s`."
                .formatted(Harnesses.CLAUDE_VERSION, invocation.command("harness install claude"))),
        Program.find(invocation, "npm")
            .map(npm -> new Check("npm", Outcome.PASS, npm.file().toString()))
            .orElseGet(() ->
                new Check(
                    "npm",
                    Outcome.WARN,
                    "It is not on PATH. Installing a harness needs it: install Node.js.")));
  }

  private Check server() {
    ServerStatus status = ServerStatus.of(home);
    Outcome outcome = status.state() == ServerStatus.State.PARTIAL ? Outcome.WARN : Outcome.PASS;
    return new Check("server", outcome, status.describe());
  }
}
