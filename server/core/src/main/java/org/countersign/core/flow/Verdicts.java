package org.countersign.core.flow;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.Unmet;

/** What the verdicts of evaluators that block do to a task, alone or side by side. */
record Verdicts(Course course) {
  static final int TRIES = 2;

  /** Why this bot's word on the commit that it names is no verdict on the head. */
  static Optional<Event.NoVerdict> fault(Draft task, String bot, String named) {
    return bot.equals(task.worker)
        ? Optional.of(new Event.NoVerdict(bot, false, "No bot reviews its own work.", List.of()))
        : misnamed(task, bot, named);
  }

  static Optional<Event.NoVerdict> misnamed(Draft task, String bot, String named) {
    CommitId head = task.requireHead();
    String why = "It named the commit '%s', but the head is %s.".formatted(named, head);
    return head.isNamedBy(named)
        ? Optional.empty()
        : Optional.of(new Event.NoVerdict(bot, false, why, List.of()));
  }

  /** Counts a verdict that has no {@link #fault}, and returns its entry. */
  Command.Append take(Draft task, Event.Reviewed event) {
    CommitId head = task.requireHead();
    task.reviews.add(new Review(event.bot(), head, event.verdict(), event.findings()));
    if (event.verdict() == Review.Verdict.APPROVE) {
      task.approvals++;
    }
    return new Command.Append(
        "review",
        Map.of("commit", head.hex(), "bot", event.bot(), "verdict", event.verdict().word()),
        Map.of("findings", String.join("\n", event.findings())));
  }

  void pass(Draft task) {
    task.findings = List.of();
    task.unmet = null;
    course.follow(task, Outcome.APPROVE);
  }

  void sendBack(Draft task, List<String> findings) {
    String step = task.step;
    boolean bugs =
        course.flow().step(step).next().containsKey(Outcome.BUGS)
            && !findings.isEmpty()
            && findings.stream().allMatch(Verdicts::isBug);
    task.strong = true;
    task.findings = findings;
    course.follow(
        task,
        bugs ? Outcome.BUGS : Outcome.CHANGES,
        "The rounds of rework are used up, and the review still asks for changes: "
            + Course.gist(findings));
    offerWaiver(task, step);
  }

  void miss(Draft task, Event.NoVerdict event) {
    course.againOrBlock(
        task,
        TRIES,
        "The reviewer %s gave no verdict that counts, twice in a row. %s"
            .formatted(event.bot(), event.why()));
    offerWaiver(task, task.step);
  }

  private static boolean isBug(String finding) {
    String text = finding.toLowerCase(Locale.ROOT);
    return text.contains("[bug]") && !text.contains("[change]");
  }

  private static void offerWaiver(Draft task, String step) {
    if (task.state == TaskState.BLOCKED) {
      task.unmet = new Unmet(Check.REVIEW, task.requireHead(), List.of());
      task.unmetAt = step;
    }
  }
}
