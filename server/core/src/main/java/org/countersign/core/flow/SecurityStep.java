package org.countersign.core.flow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.Occasion;
import org.countersign.core.security.SecurityCase.Stage;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.security.SecurityVerdict;
import org.countersign.core.task.GateResult;
import org.jspecify.annotations.Nullable;

/**
 * The security verdict, which comes before a person's approval wherever the gate calls for one. It
 * is no step of a flow file, so that no flow can leave it out.
 */
record SecurityStep(Course course) {
  private static final String VERDICT = "security-verdict";

  /** The gate may run again on a commit, which changes nothing here. */
  static void called(Draft task, GateResult gate) {
    List<Occasion> occasions = Objects.requireNonNullElse(gate.securityCalledFor(), List.of());
    if (!occasions.equals(task.security.calledFor())) {
      Verdict scanner = gate.scan() == null ? Verdict.PASS : gate.scan().verdict();
      task.security = task.security.calling(occasions, scanner).due(gate.commit());
    }
  }

  /** Whether the task's step has to wait for the security bot. */
  boolean isDue(Draft task) {
    return task.security.stage() == Stage.DUE && approves(task.step);
  }

  /** A merge that lacks its verdict goes back to a person. Returns false if the flow has none. */
  boolean guard(Draft task) {
    Stage stage = task.security.stage();
    boolean merges = course.kindOf(task) == Kind.PUBLISH && task.authorised == null;
    if (!merges || stage == Stage.NOT_CALLED || stage == Stage.APPROVED) {
      return true;
    }
    Optional<String> approval =
        course.flow().steps().keySet().stream().filter(this::approves).sorted().findFirst();
    approval.ifPresent(step -> task.step = step);
    return approval.isPresent();
  }

  private boolean approves(String id) {
    Flow.Step step = course.flow().step(id);
    return step.kind() == Kind.PERSON && step.next().containsKey(Outcome.APPROVE);
  }

  /** The task waits for an approval, so an earlier one no longer counts. */
  static void reopen(Draft task) {
    if (task.security.stage() == Stage.APPROVED) {
      task.security =
          task.security
              .withoutPersons()
              .at(task.security.stageOn(task.requireHead(), Stage.REFERRED));
    }
  }

  /** What the bot found on the head, for the worker that gets it back. */
  static List<String> findings(Draft task) {
    return Stream.ofNullable(task.head)
        .flatMap(head -> task.security.ofBot(head).stream())
        .flatMap(given -> given.findings().stream())
        .map(SecurityFinding::line)
        .toList();
  }

  /** Under another policy, the team may have a security bot. */
  static void askAgain(Draft task) {
    if (task.head != null) {
      task.security = task.security.withoutPersons().due(task.head);
    }
  }

  /** What a task that is ready has to add to its reason. */
  static String remark(Draft task) {
    return task.security.calledFor().isEmpty() || task.security.stage() == Stage.DUE
        ? ""
        : " " + task.security.advice(task.requireHead());
  }

  void refer(Draft task) {
    task.security = task.security.at(Stage.REFERRED);
    task.append("security-referred", Map.of("commit", task.requireHead().hex()), Map.of());
    course.enter(task);
  }

  void judge(Draft task, Event.Checked event) {
    CommitId head = task.requireHead();
    SecurityVerdict given =
        SecurityVerdict.ofBot(head, event.bot(), task.security.scanner(), event.findings());
    task.security = task.security.with(given).due(head);
    task.misses = 0;

    Map<String, Object> data = data(given);
    data.put("bot", event.bot());
    Optional.ofNullable(event.threats()).ifPresent(digest -> data.put("threats", digest));
    task.append(VERDICT, data, Map.of("findings", String.join("\n", findings(task))));
    course.enter(task);
    if (given.verdict() == Verdict.HALT) {
      task.command(
          new Command.RaiseHalt(
              "The security verdict on %s is HALT, for: %s."
                  .formatted(head.shortId(), String.join(", ", given.rows()))));
    }
  }

  /** Where no bot has passed the head, an approval is also that person's verdict. */
  static void approve(Draft task, @Nullable String overruling) {
    Stage stage = task.security.stage();
    CommitId head = task.requireHead();
    if (stage == Stage.HALTED && overruling == null) {
      throw Refusal.refused(
          "security-halted",
          "The security verdict on %s is HALT.".formatted(head.shortId()),
          "Ask for changes or, if its findings are wrong, approve with --overrule and your reason.");
    }
    if (stage != Stage.HALTED && overruling != null) {
      throw Refusal.refused(
          "nothing-to-overrule",
          "No security bot has halted %s.".formatted(head.shortId()),
          "Approve without --overrule.");
    }
    if (stage == Stage.REFERRED || stage == Stage.HALTED) {
      SecurityVerdict given = SecurityVerdict.ofPerson(head, task.security.scanner(), overruling);
      Map<String, Object> data = data(given);
      data.put("overrules", overruling != null);
      task.append(VERDICT, data, overruling == null ? Map.of() : Map.of("reason", overruling));
      task.security = task.security.with(given);
    }
    if (stage != Stage.NOT_CALLED) {
      task.security = task.security.at(Stage.APPROVED);
    }
  }

  private static Map<String, Object> data(SecurityVerdict given) {
    return new HashMap<>(
        Map.of(
            "commit",
            given.commit().hex(),
            "verdict",
            given.verdict().name(),
            "rows",
            given.rows()));
  }
}
