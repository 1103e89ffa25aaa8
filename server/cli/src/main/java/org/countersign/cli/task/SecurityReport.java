package org.countersign.cli.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Output;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.Occasion;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.security.SecurityVerdict;
import org.countersign.core.task.TaskView;

/** Tells why a task needs a security verdict, and each verdict by check. */
final class SecurityReport {
  private SecurityReport() {}

  static void print(Output output, TaskView task) {
    SecurityCase security = task.security();
    if (security == null) {
      return;
    }
    output.section(
        "A security verdict is called for",
        security.calledFor().stream().map(Occasion::reason).toList());
    if (security.stage() == SecurityCase.Stage.REFERRED) {
      output.section(
          "The task has no security bot. By approving, you state of this commit that",
          Stream.of(SecurityCheck.values())
              .map(check -> check.word() + ": " + check.claim())
              .toList());
    }
    for (SecurityVerdict given : security.verdicts()) {
      boolean counts = given.commit().equals(task.head());
      output.section(
          "Security verdict of %s on %s%s: %s"
              .formatted(
                  Objects.requireNonNullElse(given.bot(), "the approver"),
                  given.commit().shortId(),
                  counts ? "" : " (an earlier commit)",
                  given.label()),
          lines(given));
    }
  }

  static boolean awaitsOverruling(TaskView task) {
    return task.security() != null && task.security().stage() == SecurityCase.Stage.HALTED;
  }

  private static List<String> lines(SecurityVerdict given) {
    List<String> lines = new ArrayList<>();
    for (SecurityFinding finding : given.findings()) {
      lines.add(
          (finding.kind().verdict() == Verdict.HALT ? "HALT, " : "Condition, ") + finding.line());
    }
    if (given.scanner() != Verdict.PASS) {
      lines.add("Condition, scanner: Read what the scanner found.");
    }
    List<String> clean =
        Stream.of(SecurityCheck.values())
            .filter(check -> given.under(check).isEmpty())
            .map(SecurityCheck::word)
            .toList();
    if (given.overruling() != null) {
      lines.add("It overrules the HALT: " + given.overruling());
    } else if (!clean.isEmpty()) {
      lines.add("Nothing found: " + String.join(", ", clean));
    }
    return lines;
  }
}
