package org.countersign.core.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskState;

/**
 * What the steps that change nothing do to a task. A branch that is through is not run again while
 * the task waits for another.
 */
record Joins(Course course) {
  void apply(Draft task, Event.Joined event) {
    List<Event.Result> failures = new ArrayList<>();
    int earlier = task.reviews.size();
    event
        .results()
        .forEach((id, result) ->
            take(task, id, result).ifPresentOrElse(failures::add, () -> task.joined.add(id)));
    List<Review> objections =
        task.reviews.stream()
            .skip(earlier)
            .filter(review -> review.verdict() == Review.Verdict.CHANGES)
            .toList();
    Verdicts verdicts = new Verdicts(course);
    List<String> blocking =
        course.turnedOn(task).stream().filter(id -> course.flow().step(id).blocks()).toList();
    if (!objections.isEmpty()) {
      // The commit will be replaced, so nobody waits for the others' word on it.
      verdicts.sendBack(
          task, objections.stream().flatMap(each -> each.findings().stream()).distinct().toList());
    } else if (!failures.isEmpty()) {
      fail(task, Collections.min(failures, Comparator.comparingInt(Joins::patience)));
    } else if (blocking.isEmpty()) {
      course.goOn(task);
    } else if (task.approvals < course.reviewsNeeded()) {
      task.joined.removeAll(blocking);
      task.misses = 0;
      course.enter(task);
    } else {
      verdicts.pass(task);
    }
  }

  /** Returns what keeps the step from being through. */
  private Optional<Event.Result> take(Draft task, String id, Event.Result result) {
    Step step = course.flow().step(id);
    return switch (result) {
      case Event.Worked worked when step.kind() == Flow.Kind.AGENT -> noted(task, id, worked);
      case Event.Reviewed reviewed when step.blocks() -> reviewed(task, id, reviewed);
      case Event.Reviewed reviewed -> advised(task, id, reviewed);
      case Event.NoVerdict missing -> {
        task.flag(missing.bot(), missing.flags());
        if (!missing.limited()) {
          task.append("no-verdict", Map.of("bot", missing.bot()), Map.of("reason", missing.why()));
        }
        yield unlessAdvisory(task, id, missing, missing.why());
      }
      case Event.Unserved unserved -> {
        task.flag(unserved.bot(), unserved.flags());
        yield unlessAdvisory(task, id, unserved, unserved.trouble().reason());
      }
      case Event.Stopped stopped -> unlessAdvisory(task, id, stopped, stopped.reason());
      default -> throw new IllegalStateException("The task does not wait for " + result);
    };
  }

  private Optional<Event.Result> noted(Draft task, String id, Event.Worked event) {
    task.flag(event.bot(), event.flags());
    if (event.status() != Event.Worked.Status.DONE) {
      return Optional.of(event);
    }
    task.note(id, event.bot(), event.summary());
    if (!course.flow().publishes()) {
      task.summary =
          task.joined.isEmpty() ? event.summary() : task.summary + "\n\n" + event.summary();
    }
    task.appendAs(
        event.bot(),
        "noted",
        Map.of("step", id, "bot", event.bot()),
        Map.of("summary", event.summary()));
    return Optional.empty();
  }

  private Optional<Event.Result> reviewed(Draft task, String id, Event.Reviewed event) {
    task.flag(event.bot(), event.flags());
    Optional<Event.NoVerdict> fault = Verdicts.fault(task, event.bot(), event.named());
    if (fault.isPresent()) {
      return take(task, id, fault.get());
    }
    task.command(new Command.AppendAs(event.bot(), new Verdicts(course).take(task, event)));
    return Optional.empty();
  }

  /** Its entry is of a kind of its own, so that no rule can take it for a review. */
  private Optional<Event.Result> advised(Draft task, String id, Event.Reviewed event) {
    task.flag(event.bot(), event.flags());
    Optional<Event.NoVerdict> fault = Verdicts.misnamed(task, event.bot(), event.named());
    if (fault.isPresent()) {
      return take(task, id, fault.get());
    }
    CommitId head = task.requireHead();
    String findings = String.join("\n", event.findings());
    task.note(id, event.bot(), findings);
    task.appendAs(
        event.bot(),
        "advice",
        Map.of(
            "step",
            id,
            "commit",
            head.hex(),
            "bot",
            event.bot(),
            "advises",
            event.verdict().word()),
        Map.of("findings", findings));
    if (event.verdict() == Review.Verdict.CHANGES) {
      task.flag(
          "countersign",
          List.of(
              "The step %s advises changes to %s. See its note.".formatted(id, head.shortId())));
    }
    return Optional.empty();
  }

  /** Advice that does not come holds nothing up, but the approver is told. */
  private Optional<Event.Result> unlessAdvisory(
      Draft task, String id, Event.Result failure, String why) {
    Step step = course.flow().step(id);
    if (step.kind() == Flow.Kind.AGENT || step.blocks()) {
      return Optional.of(failure);
    }
    task.flag("countersign", List.of("The step %s gave no advice.".formatted(id) + " " + why));
    return Optional.empty();
  }

  /** What needs a person comes before what the server would try again by itself. */
  private static int patience(Event.Result failure) {
    return switch (failure) {
      case Event.Unserved _ -> 2;
      case Event.NoVerdict missing -> missing.limited() ? 0 : 1;
      default -> 0;
    };
  }

  private void fail(Draft task, Event.Result failure) {
    switch (failure) {
      case Event.Unserved(var bot, var trouble, int routes, var at, var _, var _) ->
          new Outages(course)
              .apply(
                  task,
                  task.before.outage(),
                  new Event.Unserved(bot, trouble, routes, at, null, List.of()));
      case Event.NoVerdict missing when missing.limited() ->
          course.stop(task, TaskState.LIMITED, missing.why());
      case Event.NoVerdict missing -> new Verdicts(course).miss(task, missing);
      case Event.Stopped(boolean limited, String reason) ->
          course.stop(task, limited ? TaskState.LIMITED : TaskState.BLOCKED, reason);
      case Event.Worked worked ->
          course.stop(
              task,
              switch (worked.status()) {
                case QUESTION -> TaskState.QUESTION;
                case LIMITED -> TaskState.LIMITED;
                case BLOCKED, DONE -> TaskState.BLOCKED;
              },
              worked.summary());
      default -> throw new IllegalStateException("The task does not wait for " + failure);
    }
  }
}
