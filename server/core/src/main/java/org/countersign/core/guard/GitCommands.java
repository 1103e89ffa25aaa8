package org.countersign.core.guard;

import java.util.List;
import java.util.Optional;
import org.countersign.core.shell.Program;

/** What the guard makes of {@code git}. */
final class GitCommands {
  private GitCommands() {}

  static Program of(Program git) {
    return git.subcommand("-C -c --git-dir --work-tree --namespace");
  }

  static Optional<GuardRule> rule(Program git) {
    Program command = of(git);
    List<String> operands = command.operands("-o --push-option");
    if (command.name().equals("config")) {
      return Optional.of(GuardRule.PERSISTENCE)
          .filter(_ ->
              operands.size() > 1 && operands.reversed().get(1).equalsIgnoreCase("core.hooksPath"))
          .filter(_ -> !operands.getLast().equals("/dev/null"));
    }
    if (!command.name().equals("push") || command.has("-n --dry-run -h --help")) {
      return Optional.empty();
    }
    if (command.has("-f --force --force-with-lease --mirror -d --delete --prune")
        || operands.stream().anyMatch(ref -> ref.startsWith("+") || ref.startsWith(":"))) {
      return Optional.of(GuardRule.FORCE_PUSH);
    }
    boolean local = !operands.isEmpty() && operands.getFirst().matches("(?s)[./].*");
    return local ? Optional.empty() : Optional.of(GuardRule.UPLOAD);
  }
}
