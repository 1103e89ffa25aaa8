package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.task.Flag;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;

/** Runs a flow, as a pure function. The server stores the state and carries the commands out. */
public final class Interpreter {
  private final Course course;

  public Interpreter(Flow flow, int reviewsNeeded) {
    course = new Course(flow, reviewsNeeded);
  }

  /** The remarks on the brief, such as a field that has no effect, reach the person as flags. */
  public Transition start(CommitId base, List<String> remarks) {
    return start(base, remarks, Map.of());
  }

  /** {@code switches} turn optional steps on or off. */
  public Transition start(CommitId base, List<String> remarks, Map<String, Boolean> switches) {
    Draft task =
        new Draft(
            new Progress(
                TaskState.QUEUED,
                course.flow().start(),
                "",
                base,
                null,
                null,
                null,
                remarks.stream().map(remark -> new Flag("countersign", remark)).toList(),
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                new Progress.Counts(Map.of(), 0, 0),
                null,
                null,
                null,
                null,
                List.of()));
    task.switches = switches;
    course.enter(task);
    return task.finish();
  }

  /**
   * What follows from the event.
   *
   * @throws Refusal if a person's act does not fit the state
   */
  public Transition next(Progress progress, Event event) {
    Draft task = new Draft(progress);
    switch (event) {
      case Event.Result result -> new Results(course).apply(task, result);
      case Event.Ruling ruling -> new Rulings(course).apply(task, ruling);
      case Event.Act act -> new Acts(course).apply(task, act);
    }
    return task.finish();
  }

  /** The steps that the job {@link Activity#READ} has to run now. */
  public List<String> toRead(Progress progress) {
    return course.toRead(new Draft(progress));
  }

  /** Where the task stands in its flow. */
  public FlowView view(Progress progress) {
    return FlowViews.of(course.flow(), progress);
  }

  /** What a person can do in this state. */
  public List<TaskAction> actions(Progress progress) {
    return new Acts(course).open(new Draft(progress));
  }
}
