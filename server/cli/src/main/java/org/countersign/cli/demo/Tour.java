package org.countersign.cli.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.LedgerKey;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.client.TaskWatch;
import org.countersign.cli.evidence.VerifyCommand;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.standin.Call;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.Verification;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.Diff;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** Takes the sample task through the server, and tells only what the server is seen to do. */
final class Tour {
  private final Invocation invocation;
  private final Output output;
  private final RemoteTask task;
  private final TaskWatch watch;
  private int told;

  private Tour(Invocation invocation, RemoteTask task) {
    this.invocation = invocation;
    this.output = invocation.output();
    this.task = task;
    this.watch = new TaskWatch(task, invocation);
  }

  static Tour submit(Invocation invocation, ApiClient api, String team) {
    String brief = Script.brief(UUID.randomUUID().toString().substring(0, 6));
    String id = RemoteTask.submit(api, team, "the sample brief", brief).id();
    invocation
        .output()
        .text("\nThe team %s gets this brief, as %s:\n\n%s\n".formatted(team, id, brief.indent(4)));
    return new Tour(invocation, new RemoteTask(api, team, id));
  }

  RemoteTask task() {
    return task;
  }

  /** Returns the head, which is then ready for approval. */
  CommitId toReady(Supplier<List<Call>> modelCalls) {
    TaskView ready = expect(TaskState.READY, watch.toEnding());
    CommitId head = Objects.requireNonNull(ready.head());
    output.line("");
    tellGate(modelCalls.get());
    Review earlier = review(ready, Review.Verdict.CHANGES, commit -> !commit.equals(head));
    tell(
        "A fresh reviewer read %s and asked for changes:".formatted(earlier.commit().shortId()),
        String.join(" ", earlier.findings()));
    review(ready, Review.Verdict.APPROVE, head::equals);
    require(ready.gate() != null && ready.gate().green(), "the gate was not green on the head");
    tell(
        "The worker made %s. The gate is green, the review approves, and the task is ready."
            .formatted(head.shortId()));
    tellStaleApproval(earlier.commit(), head);
    return head;
  }

  /** Approves the head, and returns the commit that the remote's branch is then at. */
  CommitId merge(CommitId head, Sample sample) {
    output.line("");
    task.act(TaskAction.APPROVE, Map.of("commit", head.hex()));
    Delivery delivery = expect(TaskState.MERGED, watch.toEnding()).delivery();
    if (delivery == null || !delivery.commit().hex().equals(sample.tip())) {
      throw failed("the remote's branch is not at the merge");
    }
    output.line("");
    tell(
        "You approved %s, and the server merged it. `git log` on the remote:"
            .formatted(head.shortId()));
    output.text(sample.log().indent(5));
    return delivery.commit();
  }

  /** Writes the evidence and the key, and checks the one with the other as {@code verify} does. */
  void prove(CommitId merged, Path evidence, Path key) throws IOException {
    Files.write(evidence, task.evidence());
    Files.writeString(key, LedgerKey.of(task.api(), task.team()).key() + "\n");
    Verification verification =
        VerifyCommand.verify(invocation, evidence.toString(), key.toString());
    require(
        verification.valid() && merged.equals(verification.commit()),
        "the evidence does not prove the merge " + verification.problems());
    tell(
        "The evidence verifies with the team's key and no server:",
        "countersign verify %s --key %s"
            .formatted(ShellWord.quote(evidence.toString()), ShellWord.quote(key.toString())));
    output.line("");
    VerifyCommand.print(output, verification);
  }

  /** The brief does not name the stray file, so only the gate can have told the worker of it. */
  private void tellGate(List<Call> modelCalls) {
    String finding =
        modelCalls.stream()
            .map(call -> Prompt.of(call.prompt()))
            .filter(Prompt::isForWorker)
            .flatMap(prompt -> prompt.brief().lines())
            .filter(line -> line.contains(Script.STRAY_FILE))
            .findFirst()
            .orElseThrow(() -> failed("the gate did not refuse the file outside Paths"));
    tell(
        "The worker also wrote a file that the brief does not allow. The gate refused that:",
        finding.replaceFirst("^\\W+", ""));
    Diff diff = task.api().get(task.path() + "/diff", Diff.class);
    require(
        diff.files().stream().noneMatch(file -> file.path().equals(Script.STRAY_FILE)),
        "the file outside Paths is still in the change");
    tell("The worker took the file out, and the gate let the change through.");
  }

  private void tellStaleApproval(CommitId earlier, CommitId head) {
    try {
      task.act(TaskAction.APPROVE, Map.of("commit", earlier.hex()));
    } catch (Refusal refusal) {
      if (refusal.kind() != Refusal.Kind.REFUSED) {
        throw refusal;
      }
      require(head.equals(expect(TaskState.READY, task.view()).head()), "the head has moved");
      tell(
          "An approval of the earlier commit, %s, was refused:".formatted(earlier.shortId()),
          refusal.reason());
      return;
    }
    throw failed("an approval of the earlier commit was accepted");
  }

  private Review review(TaskView view, Review.Verdict verdict, Predicate<CommitId> of) {
    return view.reviews().stream()
        .filter(review -> review.verdict() == verdict && of.test(review.commit()))
        .findFirst()
        .orElseThrow(
            () -> failed("the review with the verdict `%s` is missing".formatted(verdict.word())));
  }

  private TaskView expect(TaskState state, TaskView view) {
    require(
        view.state() == state,
        "%s is %s, not %s (%s)"
            .formatted(view.id(), view.state().word(), state.word(), view.reason()));
    return view;
  }

  private void tell(String event, String... quoted) {
    told++;
    output.line(told + ". " + event);
    Stream.of(quoted).forEach(line -> output.line("     " + line));
  }

  private void require(boolean held, String otherwise) {
    if (!held) {
      throw failed(otherwise);
    }
  }

  private Refusal failed(String what) {
    return Refusal.unavailable(
        "demo-failed",
        "The demo did not go as it must: %s.".formatted(what),
        "Run `%s`. With the server up, `%s` shows what the bots wrote."
            .formatted(
                invocation.command("doctor"),
                invocation.command("task logs %s --team %s".formatted(task.id(), task.team()))));
  }
}
