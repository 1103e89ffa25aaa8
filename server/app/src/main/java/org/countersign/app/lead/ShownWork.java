package org.countersign.app.lead;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.task.Tasks;
import org.countersign.core.Refusal;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;

/** The team's work, less what is above the data class of the asker's provider. */
@Service
final class ShownWork {
  private static final int LONGEST = 300;

  /** One task in a list. */
  record Line(String id, TaskState state, String repository, String objective, String reason) {}

  private final Tasks tasks;

  @Inject
  ShownWork(Tasks tasks) {
    this.tasks = tasks;
  }

  boolean shows(Asker asker, String task) {
    return asker.maySee(DataClass.SECRET)
        || asker.maySee(tasks.dataClassOf(asker.caller(), asker.team(), task));
  }

  TaskView task(Asker asker, String id) {
    if (!shows(asker, id)) {
      throw Refusal.refused(
          "data-class",
          "The task is of a data class that the lead's provider may not receive.",
          "Read it on its page.");
    }
    return tasks.get(asker.caller(), asker.team(), id);
  }

  /** Newest first. */
  List<TaskLine> lines(Asker asker, TaskFilter filter, int most) {
    return tasks.lines(asker.caller(), asker.team(), filter, most).stream()
        .filter(line -> shows(asker, line.id()))
        .toList();
  }

  List<DecisionView> decisions(Asker asker, List<DecisionView> all) {
    return all.stream().filter(decision -> shows(asker, decision.task())).toList();
  }

  static List<Line> brief(List<TaskLine> lines) {
    return lines.stream()
        .map(line ->
            new Line(
                line.id(),
                line.state(),
                line.repository(),
                Printable.clip(line.objective(), LONGEST),
                Printable.clip(line.reason(), LONGEST)))
        .toList();
  }
}
