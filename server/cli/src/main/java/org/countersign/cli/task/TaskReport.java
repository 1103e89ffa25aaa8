package org.countersign.cli.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.client.CallReport;
import org.countersign.cli.client.RunReport;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.guard.CallView;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.PullRequestView;
import org.countersign.core.task.QueueWait;
import org.countersign.core.task.RefusedHosts;
import org.countersign.core.task.Review;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;

/** Tells a task: where it stands, what a person should know, and what to type next. */
final class TaskReport {
  private static final int LONGEST_TITLE = 80;

  private final Invocation invocation;
  private final Output output;
  private final TaskView task;

  private TaskReport(Invocation invocation, TaskView task) {
    this.invocation = invocation;
    this.output = invocation.output();
    this.task = task;
  }

  static void print(Invocation invocation, TaskView task) {
    invocation.output().result(task, new TaskReport(invocation, task)::print);
  }

  /** The start of the objective. */
  static String title(TaskView task) {
    return Printable.clip(task.objective().strip().replaceAll("\\s+", " "), LONGEST_TITLE);
  }

  private void print() {
    output.line(task.id() + "  " + title(task));
    output.table(facts());
    output.section("Question", Stream.ofNullable(task.question()).toList());
    output.section(
        "Flags", task.flags().stream().map(flag -> flag.bot() + ": " + flag.text()).toList());
    output.section(
        "The worker says", Stream.ofNullable(task.summary()).filter(s -> !s.isBlank()).toList());
    GateResult gate = task.gate();
    if (gate != null) {
      output.section("The gate found", gate.findings());
      Optional.ofNullable(gate.scan()).ifPresent(scan -> ScanReport.print(output, scan));
      output.section(
          "New dependencies that could not be checked (judge these before you approve)",
          gate.dependencies() == null ? List.of() : gate.dependencies().gaps());
      output.section(
          "Changed files that define the gate (read these before you approve)",
          gate.gateFilesChanged().stream().map(Printable::line).toList());
      output.section(
          "Changed instruction files (these steer later bots)",
          gate.trustRootsChanged().stream().map(Printable::line).toList());
    }
    output.section(
        "Tool calls that the guard held or denied",
        task.calls().stream().map(CallReport::of).toList());
    output.section("Reviews", task.reviews().stream().map(this::review).toList());
    output.section(
        "Notes of the flow's steps",
        Stream.ofNullable(task.flow())
            .flatMap(flow -> flow.notes().stream())
            .filter(note -> !note.text().isBlank())
            .map(note ->
                "%s (%s, on %s)\n%s"
                    .formatted(note.step(), note.bot(), note.commit().shortId(), note.text()))
            .toList());
    SecurityReport.print(output, task);
    RunReport.print(output, task.runs());
    output.commands(
        Stream.of(next().stream(), leaveToAskFor(), accessToAskFor())
            .flatMap(each -> each)
            .toList());
  }

  private List<List<String>> facts() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("State", task.state().word()));
    QueueWait waiting = task.waiting();
    String reason = waiting == null ? task.reason() : waiting.reason();
    if (task.calls().stream().anyMatch(CallView::waits)) {
      reason = "A tool call waits for a decision.";
    }
    if (!reason.isBlank()) {
      rows.add(List.of("Reason", reason));
    }
    rows.add(
        List.of(
            "Repository",
            task.grant() == null ? task.team() + "/" + task.repository() : task.repository()));
    rows.add(List.of("Class", task.briefClass()));
    if (task.head() != null) {
      rows.add(List.of("Head", task.head().hex()));
    }
    if (task.gate() != null) {
      rows.add(List.of("Gate", task.gate().green() ? "green" : "red"));
    }
    task.waivers()
        .forEach(waived ->
            rows.add(List.of("Waived", waived.check().word() + ", by " + waived.waiver())));
    if (task.grant() != null) {
      rows.add(List.of("Grant", task.grant()));
    }
    PullRequestView pull = task.pullRequest();
    if (pull != null) {
      rows.add(
          List.of("Pull request", Objects.requireNonNullElse(pull.url(), "#" + pull.number())));
    }
    Delivery delivery = task.delivery();
    if (delivery != null) {
      rows.add(List.of("Delivered", delivery.commit() + " on " + delivery.branch()));
    }
    return rows;
  }

  private String review(Review review) {
    String verdict =
        review.verdict() == Review.Verdict.APPROVE ? "approves" : "asks for changes to";
    String outdated = review.commit().equals(task.head()) ? "" : " (an earlier commit)";
    return "%s %s %s%s".formatted(review.bot(), verdict, review.commit().shortId(), outdated)
        + review.findings().stream().map(finding -> "\n" + finding).collect(Collectors.joining());
  }

  private List<String> next() {
    Optional<ScanResult> alarm = ScanResult.alarm(task.state(), task.gate());
    if (alarm.isPresent()) {
      return List.of(
          command("diff", ""),
          command("false-alarm", " --halt " + alarm.get().halt() + " --wait"),
          command("send-back", " --wait"),
          command("cancel", ""));
    }
    return switch (task.state()) {
      case QUEUED, RUNNING ->
          Stream.concat(
                  CallReport.answers(invocation, task.team(), task.calls()).stream(),
                  Stream.of(command("wait", ""), command("logs", " --follow")))
              .toList();
      case READY ->
          List.of(
              command("diff", ""),
              command(
                  "approve",
                  " --commit "
                      + task.head()
                      + (SecurityReport.awaitsOverruling(task) ? " --overrule REASON" : "")
                      + " --wait"),
              command("changes", " --message TEXT"));
      case QUESTION -> List.of(command("answer", " --message TEXT"));
      case MERGED -> List.of(command("evidence", " --out " + task.id() + ".evidence.json"));
      case BLOCKED, LIMITED, HALTED, CANCELLED -> waysOn();
    };
  }

  private Stream<String> leaveToAskFor() {
    String of =
        " --task %s --team %s".formatted(ShellWord.quote(task.id()), ShellWord.quote(task.team()));
    if (task.awaitedRequest() != null) {
      return Stream.of(
          invocation.command(
              "request show %s --team %s"
                  .formatted(
                      ShellWord.quote(task.awaitedRequest()), ShellWord.quote(task.team()))));
    }
    if (task.waivable() != null) {
      return Stream.of(invocation.command("waiver request" + of + " --reason TEXT --ticket TEXT"));
    }
    if (task.state() == TaskState.HALTED) {
      return Stream.of(invocation.command("halt list --team " + ShellWord.quote(task.team())));
    }
    return task.state() == TaskState.READY
            && (task.grant() != null
                || (task.gate() != null && task.gate().filesDeleted() >= GateResult.BULK))
        ? Stream.of(invocation.command("clearance request" + of + " --reason TEXT"))
        : Stream.empty();
  }

  private Stream<String> accessToAskFor() {
    return task.state().isFinal() || RefusedHosts.of(task.runs()).isEmpty()
        ? Stream.empty()
        : Stream.of(
            invocation.command(
                "access request --task %s --team %s --reason TEXT"
                    .formatted(ShellWord.quote(task.id()), ShellWord.quote(task.team()))));
  }

  private List<String> waysOn() {
    List<String> commands = new ArrayList<>(List.of(command("logs", "")));
    if (task.actions().contains(TaskAction.CHANGES)) {
      commands.add(command("changes", " --message TEXT"));
    }
    if (task.actions().contains(TaskAction.RETRY)) {
      commands.add(command("retry", " --wait"));
    }
    return commands;
  }

  private String command(String name, String options) {
    return invocation.command(
        "task %s %s --team %s%s"
            .formatted(name, ShellWord.quote(task.id()), ShellWord.quote(task.team()), options));
  }
}
