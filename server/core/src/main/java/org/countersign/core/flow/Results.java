package org.countersign.core.flow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.Unmet;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** What the result of a job does to a task. */
record Results(Course course) {
  private static final int PUSH_TRIES = 10;
  private static final int MOST_PATHS_IN_A_LIST = 25;

  void apply(Draft task, Event.Result event) {
    // A flow may begin with a question, and such a task can be held back like any other.
    boolean asking = task.state == TaskState.QUESTION && course.kindOf(task) == Kind.PERSON;
    require(task.state.isMoving() || (asking && event instanceof Event.Stopped), event);
    task.state = TaskState.RUNNING;
    switch (event) {
      case Event.Began _ -> {
        task.reason = course.doing(task);
        task.outage = task.before.outage();
      }
      case Event.WaitEnded(var base) -> {
        require(task.head == null, event);
        task.base = base;
        task.append(Event.WaitEnded.KIND, Map.of("base", base.hex()), Map.of());
        course.enter(task);
      }
      case Event.Unserved unserved -> unserved(task, unserved);
      case Event.Outgrown outgrown -> outgrown(task, outgrown);
      case Event.Worked worked -> worked(task, worked);
      case Event.Gated gated -> gated(task, gated);
      case Event.Endangered endangered -> endangered(task, endangered);
      case Event.Reviewed reviewed -> reviewed(task, reviewed);
      case Event.Joined joined -> {
        require(
            course.reads(task)
                && List.copyOf(joined.results().keySet()).equals(course.toRead(task)),
            event);
        new Joins(course).apply(task, joined);
      }
      case Event.Checked checked -> checked(task, checked);
      case Event.Referred _ -> {
        require(securityIsDue(task), event);
        new SecurityStep(course).refer(task);
      }
      case Event.NoVerdict missing -> noVerdict(task, missing);
      case Event.Stopped(boolean limited, String reason) ->
          course.stop(task, limited ? TaskState.LIMITED : TaskState.BLOCKED, reason);
      case Event.MergePrepared prepared -> prepared(task, prepared);
      case Event.BaseMoved moved -> baseMoved(task, moved);
      case Event.Pushed pushed -> pushed(task, pushed);
      case Event.Awaited awaited -> {
        require(course.kindOf(task) == Kind.PUBLISH, event);
        new ForgeSteps(course).await(task, awaited);
      }
      case Event.Landed landed -> {
        require(task.authorised != null, event);
        new ForgeSteps(course).land(task, landed);
      }
      case Event.NotPushed failed -> notPushed(task, failed);
    }
  }

  private void unserved(Draft task, Event.Unserved event) {
    if (course.flow().step(task.step).writes()) {
      take(task, event.bot(), event.head());
    } else {
      require(course.flow().step(task.step).blocks() || securityIsDue(task), event);
    }
    new Outages(course).apply(task, task.before.outage(), event);
  }

  private void outgrown(Draft task, Event.Outgrown event) {
    require(course.flow().step(task.step).writes() && !task.strong, event);
    task.strong = true;
    task.flag(event.bot(), event.flags());
    task.append("redone-on-strong", Map.of("bot", event.bot()), Map.of("reason", event.why()));
    course.enter(task);
  }

  private static void take(Draft task, String worker, @Nullable CommitId head) {
    task.head = head;
    task.worker = worker;
    task.gate = null;
    task.approvals = 0;
    task.waivers = List.of();
  }

  private void worked(Draft task, Event.Worked event) {
    require(course.flow().step(task.step).writes(), event);
    take(task, event.bot(), event.head());
    task.summary = event.summary();
    Map<String, String> summary = Map.of("summary", event.summary());
    boolean done = event.status() == Event.Worked.Status.DONE;
    // A worker that gives up on the gate's refusal leaves it open to a waiver.
    if (done || (task.unmet != null && task.unmet.check() == Check.REVIEW)) {
      task.unmet = null;
    }
    if (done && task.head != null) {
      task.append(
          "work-done",
          Map.of("commit", task.head.hex(), "base", task.base.hex(), "bot", event.bot()),
          summary);
    } else if (done) {
      task.append("reported", Map.of("bot", event.bot()), summary);
    }
    task.flag(event.bot(), event.flags());
    switch (event.status()) {
      case QUESTION -> course.stop(task, TaskState.QUESTION, event.summary());
      case BLOCKED -> course.stop(task, TaskState.BLOCKED, event.summary());
      case LIMITED -> course.stop(task, TaskState.LIMITED, event.summary());
      case DONE -> {
        if (task.head == null && course.flow().publishes()) {
          course.stop(
              task,
              TaskState.BLOCKED,
              "The worker changed nothing, so there is nothing to review. Ask for changes, or cancel.");
        } else {
          course.follow(task, Outcome.DONE);
        }
      }
    }
  }

  private void gated(Draft task, Event.Gated event) {
    GateResult result = event.result();
    ScanResult scan = result.scan();
    if (scan != null && scan.halts()) {
      require(course.kindOf(task) == Kind.PUBLISH || result.commit().equals(task.head), event);
      appendGate(task, result);
      new Alarms(course).raise(task, result, scan);
      return;
    }
    if (result.stalls()) {
      stalled(task, result, event);
      return;
    }
    takeGate(task, result, event);
    if (result.green()) {
      course.follow(task, Outcome.GREEN);
    } else {
      task.findings = result.findings();
      task.strong = true;
      course.follow(task, Outcome.RED, "The gate was red again: " + Course.gist(result.findings()));
    }
  }

  /** The task keeps its step, so that a retry asks the gate again, also on a moved base. */
  private void stalled(Draft task, GateResult result, Event event) {
    if (course.kindOf(task) == Kind.PUBLISH && task.authorised == null) {
      appendGate(task, result);
      Unmet unmet = result.unmet();
      task.unmetAt = null;
      task.unmet = unmet == null ? null : new Unmet(unmet.check(), task.requireHead(), List.of());
    } else {
      takeGate(task, result, event);
    }
    course.stop(task, TaskState.BLOCKED, Course.gist(result.findings()));
  }

  private void endangered(Draft task, Event.Endangered event) {
    GateResult gate = event.gate();
    if (gate == null) {
      require(course.kindOf(task) == Kind.PUBLISH && task.authorised == null, event);
    } else {
      takeGate(task, gate, event);
    }
    new DangerStops(course).stop(task, event.request());
  }

  private void takeGate(Draft task, GateResult result, Event event) {
    require(course.kindOf(task) == Kind.CHECKS && result.commit().equals(task.head), event);
    task.gate = result;
    task.unmet = result.unmet();
    task.unmetAt = task.step;
    task.waivers = result.waivers();
    if (result.green()) {
      task.conflicts = List.of();
    }
    SecurityStep.called(task, result);
    appendGate(task, result);
  }

  private static void appendGate(Draft task, GateResult result) {
    Map<String, Object> data =
        new HashMap<>(
            Map.of(
                "commit",
                result.commit().hex(),
                "green",
                result.green(),
                "gate_files_changed",
                fitting(result.gateFilesChanged()),
                "trust_roots_changed",
                fitting(result.trustRootsChanged()),
                "waivers",
                result.waivers(),
                "files_deleted",
                result.filesDeleted(),
                "bulk",
                result.filesDeleted() >= GateResult.BULK));
    Map<String, String> texts =
        new HashMap<>(Map.of("findings", String.join("\n", result.findings())));
    Optional.ofNullable(result.scan()).ifPresent(scan -> Alarms.describe(scan, data, texts));
    if (result.securityCalledFor() != null) {
      data.put("security_called_for", result.securityCalledFor());
    }
    Optional.ofNullable(result.commands()).ifPresent(names -> data.put("commands", names));
    Optional.ofNullable(result.dependencies()).ifPresent(report -> report.describe(data, texts));
    task.append("gate", data, texts);
  }

  /** An entry has a size limit, which long paths could pass. */
  private static List<String> fitting(List<String> paths) {
    int more = paths.size() - MOST_PATHS_IN_A_LIST;
    return Stream.concat(
            paths.stream().limit(MOST_PATHS_IN_A_LIST).map(path -> Printable.clip(path, 200)),
            more > 0 ? Stream.of("(and %d more)".formatted(more)) : Stream.empty())
        .toList();
  }

  private void reviewed(Draft task, Event.Reviewed event) {
    require(course.flow().step(task.step).blocks(), event);
    task.flag(event.bot(), event.flags());
    if (!counts(task, event.bot(), event.named())) {
      return;
    }
    Verdicts verdicts = new Verdicts(course);
    task.command(verdicts.take(task, event));
    task.misses = 0;
    if (event.verdict() == Review.Verdict.CHANGES) {
      verdicts.sendBack(task, event.findings());
    } else if (task.approvals < course.reviewsNeeded()) {
      course.enter(task);
    } else {
      verdicts.pass(task);
    }
  }

  private boolean securityIsDue(Draft task) {
    return new SecurityStep(course).isDue(task);
  }

  private void checked(Draft task, Event.Checked event) {
    require(securityIsDue(task), event);
    task.flag(event.bot(), event.flags());
    if (counts(task, event.bot(), event.named())) {
      new SecurityStep(course).judge(task, event);
    }
  }

  /** Whether this bot's word on the commit that it names is a verdict on the head. */
  private boolean counts(Draft task, String bot, String named) {
    Optional<Event.NoVerdict> fault = Verdicts.fault(task, bot, named);
    fault.ifPresent(missing -> noVerdict(task, missing));
    return fault.isEmpty();
  }

  private void noVerdict(Draft task, Event.NoVerdict event) {
    boolean security = securityIsDue(task);
    require(course.flow().step(task.step).blocks() || security, event);
    task.flag(event.bot(), event.flags());
    if (event.limited()) {
      course.stop(task, TaskState.LIMITED, event.why());
      return;
    }
    task.append("no-verdict", Map.of("bot", event.bot()), Map.of("reason", event.why()));
    if (security) {
      // No waiver is offered: that of the review does not reach this far.
      course.againOrBlock(
          task,
          Verdicts.TRIES,
          "The security bot %s gave no verdict that counts, twice in a row. %s"
              .formatted(event.bot(), event.why()));
      return;
    }
    new Verdicts(course).miss(task, event);
  }

  private void prepared(Draft task, Event.MergePrepared event) {
    require(course.kindOf(task) == Kind.PUBLISH && task.authorised == null, event);
    if (event.gate() != null) {
      appendGate(task, event.gate());
      task.gate = task.gate == null ? null : task.gate.withScan(event.gate().scan());
    }
    task.unmet = null;
    task.authorised = event.merge();
    task.command(new Command.Authorise(event.merge()));
    course.enter(task);
  }

  private void baseMoved(Draft task, Event.BaseMoved event) {
    require(course.kindOf(task) == Kind.PUBLISH && task.authorised == null, event);
    task.base = event.base();
    task.head = event.head();
    task.gate = null;
    task.approvals = 0;
    task.waivers = List.of();
    task.conflicts = event.conflicts();
    task.findings = event.findings();
    task.append(
        "base-moved",
        Map.of("base", event.base().hex(), "commit", event.head().hex()),
        Map.of("findings", String.join("\n", event.findings())));
    course.follow(task, Outcome.CHANGES);
  }

  private void pushed(Draft task, Event.Pushed event) {
    require(task.authorised != null, event);
    Delivery delivery = Objects.requireNonNull(task.authorised).delivery();
    task.authorised = null;
    task.delivery = delivery;
    task.state = TaskState.MERGED;
    task.reason =
        delivery.mode() == Delivery.Mode.MERGE
            ? "Merged into %s as %s.".formatted(delivery.branch(), delivery.commit().shortId())
            : "The approved commit is on the branch %s, for you to merge."
                .formatted(delivery.branch());
    task.append(
        "merged",
        Map.of(
            "commit", delivery.commit().hex(),
            "branch", delivery.branch(),
            "mode", delivery.mode().word()),
        Map.of());
  }

  private void notPushed(Draft task, Event.NotPushed event) {
    require(task.authorised != null, event);
    CommitId commit = Objects.requireNonNull(task.authorised).delivery().commit();
    task.authorised = null;
    task.append("merge-failed", Map.of("commit", commit.hex()), Map.of("reason", event.reason()));
    course.againOrBlock(task, event.moved() ? PUSH_TRIES : 1, event.reason());
  }

  /** Jobs are fenced, so a result that does not fit is a fault of ours and not a refusal. */
  private static void require(boolean fits, Event event) {
    if (!fits) {
      throw new IllegalStateException("The task does not wait for " + event);
    }
  }
}
