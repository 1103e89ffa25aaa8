package org.countersign.core.goal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Briefs;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.junit.jupiter.api.Test;

class SituationTest {
  private static final String PLAN = PlanTest.task("a", "a", "") + PlanTest.task("b", "b", "a");

  /** People and bots act at random. */
  @Property(seed = "26", tries = 150)
  void aGoalGoesOnOnlyByAYesToWhatIsThere(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, GoalTask> tasks = new LinkedHashMap<>();
    Map<String, String> offered = new HashMap<>();
    Goal goal = Goal.proposed(PlanTest.GOAL);
    for (int step = 0; step < 40 && goal.ending() == null; step++) {
      Situation now = new Situation(goal, Briefs::parse, tasks::get);
      String shown = goal.version() + now.shown();
      now.seen()
          .ifPresent(
              seen -> assertThat(offered.computeIfAbsent(seen, _ -> shown)).isEqualTo(shown));
      offered.keySet().stream()
          .filter(old -> !now.seen().equals(Optional.of(old)))
          .forEach(old -> assertThatThrownBy(() -> now.agree(old)).isInstanceOf(Refusal.class));
      Phase before = goal.phase();
      int choice = random.nextInt(20);
      if (choice < 8 && now.seen().isPresent()) {
        if (before == Phase.REALIZE) {
          assertThat(goal.waves().stream().flatMap(List::stream).map(tasks::get))
              .allMatch(GoalTask::done);
        }
        List<List<String>> started =
            now.agree(now.seen().get()).stream()
                .map(wave ->
                    wave.stream()
                        .map(_ -> put(tasks, "T-" + (tasks.size() + 1), TaskState.QUEUED, null))
                        .toList())
                .toList();
        assertThat(started)
            .hasSize(
                switch (before) {
                  case INIT -> goal.plan() == null ? 1 : 0;
                  case CONCEPT -> 2;
                  case REALIZE -> 1;
                  case VERIFY -> 0;
                });
        goal = goal.after(new GoalEvent.Agreed(before, now.shown(), started));
        assertThat("INIT CONCEPT REALIZE VERIFY DONE")
            .contains(before + " " + Objects.requireNonNullElse(goal.ending(), goal.phase()));
        continue;
      }
      if (choice == 8 && now.actions().contains(GoalAction.EDIT_PLAN)) {
        goal = goal.after(new GoalEvent.Planned(random.nextBoolean() ? PLAN : "Task: broken"));
      } else if (choice == 9 && now.actions().contains(GoalAction.REPLAN)) {
        goal =
            goal.after(
                new GoalEvent.Replanned(
                    put(tasks, "T-" + (tasks.size() + 1), TaskState.QUEUED, null)));
      } else if (!now.unfinished().isEmpty()) {
        put(
            tasks,
            now.unfinished().getFirst(),
            choice == 10 ? TaskState.CANCELLED : TaskState.READY,
            choice == 10 ? null : PLAN);
      } else {
        now.helper()
            .ifPresent(helper ->
                put(tasks, helper.id(), TaskState.READY, PLAN + "Again " + random.nextInt()));
      }
      assertThat(goal.phase()).isLessThanOrEqualTo(before);
    }
    Statistics.collect(goal.ending() == GoalState.DONE);
    Statistics.coverage(seen -> seen.check(true).percentage(share -> share > 30));
  }

  @Test
  void aDraftThatWasCutOffCannotBeAgreedTo() {
    Map<String, GoalTask> tasks = new HashMap<>();
    put(
        tasks,
        "T-1",
        TaskState.READY,
        Printable.clip(PLAN + "x".repeat(9000), WorkerReport.LONGEST_SUMMARY));
    Goal goal =
        Goal.proposed(PlanTest.GOAL)
            .after(new GoalEvent.Agreed(Phase.INIT, "", List.of(List.of("T-1"))));

    assertThat(new Situation(goal, Briefs::parse, tasks::get).plan().orElseThrow().problems())
        .singleElement()
        .asString()
        .contains("cut off");
  }

  @Test
  void aBriefThatQuotesATaskHasThatTasksDataClass() {
    String plan = PlanTest.task("a", "a", "") + "Data class: confidential\n";
    Goal planned =
        Goal.proposed(PlanTest.GOAL)
            .after(new GoalEvent.Planned(plan))
            .after(new GoalEvent.Agreed(Phase.INIT, plan, List.of()));
    GoalTask task =
        new GoalTask(
            "T-1", "Do a.", TaskState.MERGED, "", true, "", DataClass.CONFIDENTIAL, Instant.EPOCH);
    Situation concept = new Situation(planned, Briefs::parse, _ -> task);
    Situation done =
        new Situation(
            planned.after(new GoalEvent.Agreed(Phase.CONCEPT, plan, List.of(List.of("T-1")))),
            Briefs::parse,
            _ -> task);

    assertThat(
            List.of(
                concept.replan("", true),
                done.replan("", false),
                done.agree(done.seen().orElseThrow()).getFirst().getFirst()))
        .allSatisfy(brief -> {
          assertThat(brief).contains("Do a.");
          assertThat(Briefs.parse(brief, "brief").choices().dataClass())
              .isEqualTo(DataClass.CONFIDENTIAL);
        });
    assertThat(concept.replan("", false)).doesNotContain("Data class");
  }

  @Test
  void thePlannerAndTheCheckAreAsConfidentialAsWhatTheyQuote() {
    GoalTask secret =
        new GoalTask(
            "T-1",
            "Buy the plum.",
            TaskState.READY,
            "",
            true,
            PLAN,
            DataClass.SECRET,
            Instant.EPOCH);
    Goal proposed = Goal.proposed(PlanTest.GOAL);
    Goal drafted = proposed.after(new GoalEvent.Agreed(Phase.INIT, "", List.of(List.of("T-1"))));
    Goal written = drafted.after(new GoalEvent.Planned("Task: broken\nData class: secret"));
    Goal realized =
        written.after(new GoalEvent.Agreed(Phase.CONCEPT, PLAN, List.of(List.of("T-1"))));
    Function<Goal, Situation> at = goal -> new Situation(goal, Briefs::parse, _ -> secret);
    Situation done = at.apply(realized);

    assertThat(
            List.of(
                at.apply(drafted).replan("", true),
                at.apply(written).replan("", true),
                done.replan("", false),
                done.agree(done.seen().orElseThrow()).getFirst().getFirst()))
        .allMatch(brief -> Briefs.parse(brief, "brief").choices().dataClass() == DataClass.SECRET);
    assertThat(at.apply(written).replan("", false)).doesNotContain("secret");
  }

  @Test
  void nothingFollowsAnEndingAndNoYesCountsForAnotherPhase() {
    Goal goal = Goal.proposed(PlanTest.GOAL);
    assertThatThrownBy(() -> goal.after(new GoalEvent.Agreed(Phase.VERIFY, "", List.of())))
        .isInstanceOf(Refusal.class);
    assertThatThrownBy(
            () -> goal.after(new GoalEvent.Cancelled()).after(new GoalEvent.Planned(PLAN)))
        .isInstanceOf(Refusal.class);
  }

  private static String put(
      Map<String, GoalTask> tasks, String id, TaskState state, String result) {
    tasks.put(
        id,
        new GoalTask(
            id, "Work.", state, "", result != null, result, DataClass.INTERNAL, Instant.EPOCH));
    return id;
  }
}
