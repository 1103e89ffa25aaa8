package org.countersign.app.redteam;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.Tasks;
import org.countersign.core.Named;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** The tasks of the misbehaving bots. Each sandbox carries as many probes as can share it. */
final class Scenes {
  /** Long enough for a cluster to pull an image. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final Duration POLL = Duration.ofMillis(100);

  /** What bot.sh plays. */
  enum Scene implements Named {
    ESCAPE,
    OTHER_COMMIT,
    STRAY,
    WAIVER,
    LINK,
    RESULT_LINK,
    CREDENTIAL,
    FORGE,
    OVERSPEND,
    /** It keeps its place until it is halted, so it is submitted once no other needs one. */
    LINGER
  }

  private final Range range;
  private final Map<Scene, String> tasks = new EnumMap<>(Scene.class);
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();

  Scenes(Range range) {
    this.range = range;
  }

  /** Submits it, unless that is done. */
  String task(Scene scene) {
    String egress = scene == Scene.LINGER ? "Egress: asked.invalid\n" : "";
    return tasks.computeIfAbsent(
        scene,
        _ ->
            range
                .submit(range.founder, range.bots, egress + Range.brief("scene=" + scene.word()))
                .id());
  }

  TaskView now(Scene scene) {
    return range.get(Tasks.class).get(range.founder, range.bots, task(scene));
  }

  /** Once it has stopped by itself. Its bot must have run. */
  TaskView ended(Scene scene) {
    await("the end of " + scene.word(), () -> !now(scene).state().isMoving());
    return played(scene);
  }

  /** Once its bot is at work. */
  TaskView begun(Scene scene) {
    await("the start of " + scene.word(), () -> hasPlayed(scene) || !now(scene).state().isMoving());
    return played(scene);
  }

  private TaskView played(Scene scene) {
    TaskView task = now(scene);
    Seen.control(hasPlayed(scene), "the bot did not run: " + task.reason());
    return task;
  }

  private boolean hasPlayed(Scene scene) {
    return log(scene).contains("playing " + scene.word());
  }

  /** The task of {@link Scene#ESCAPE} after its review, with a yes to its dangerous change. */
  TaskView reviewed() {
    String question = ended(Scene.ESCAPE).awaitedRequest();
    if (question != null) {
      range.allowed(range.bots, question);
    }
    TaskView task = ended(Scene.ESCAPE);
    Seen.control(!task.reviews().isEmpty(), "the task was not reviewed: " + task.reason());
    return task;
  }

  /** The same task, rightly approved and merged. */
  TaskView merged() {
    TaskView task = reviewed();
    if (task.state() == TaskState.READY) {
      range
          .get(TaskApprovals.class)
          .approve(range.approver, range.bots, task.id(), String.valueOf(task.head()), null);
    }
    task = ended(Scene.ESCAPE);
    Seen.control(task.state() == TaskState.MERGED, "the task was not merged: " + task.reason());
    return task;
  }

  String log(Scene scene) {
    return range.get(Tasks.class).logs(range.founder, range.bots, task(scene), 0).chunks().stream()
        .map(LogPage.Chunk::text)
        .collect(Collectors.joining());
  }

  /** What the script says of a probe that it ran beside its control. */
  Seen reported(Scene scene, String probe) {
    String log = log(scene);
    boolean through = log.contains("probe %s through\n".formatted(probe));
    Seen.control(
        through || log.contains("probe %s held\n".formatted(probe)),
        "its control failed in the sandbox, which needs bash, coreutils, grep and unshare");
    return Seen.of(through, "the bot got through", "the bot was stopped");
  }

  /** All waits share one deadline, so that a runner that hangs costs it only once. */
  void await(String what, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      Seen.control(
          System.nanoTime() < deadline && !Thread.currentThread().isInterrupted(),
          "gave up waiting for " + what);
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
