package org.countersign.core.goal;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.text.TextFile;

/**
 * A goal's tasks, and all that is wrong with them. Nothing of a plan with a problem starts.
 *
 * @param tasks those whose briefs can be read, by wave
 */
public record Plan(String text, List<PlannedTask> tasks, List<String> problems) {
  public static final int MOST_TASKS = 20;
  public static final int MOST_PARTS = 8;
  public static final int MAX_LENGTH = 100_000;

  /** One task to fill in. */
  public static final String SKELETON =
      """
      Task: first
      Depends: none
      Paths: TO FILL
      Objective: TO FILL
      Acceptance criteria:
      - TO FILL
      Scope: TO FILL
      Out of scope: TO FILL
      Inputs: TO FILL
      Constraints: TO FILL
      Expected output: TO FILL
      """;

  /** It never refuses: what is wrong is among the problems. */
  public static Plan read(String text, Charter goal, TeamBriefs briefs) {
    return new PlanReader(goal, briefs).read(TextFile.normalise(text));
  }

  public List<List<PlannedTask>> waves() {
    return List.copyOf(
        tasks.stream()
            .collect(Collectors.groupingBy(PlannedTask::wave, TreeMap::new, Collectors.toList()))
            .values());
  }

  Plan with(String problem) {
    return new Plan(text, tasks, Stream.concat(Stream.of(problem), problems.stream()).toList());
  }
}
