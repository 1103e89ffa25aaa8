package org.countersign.app.lead;

import static org.countersign.app.lead.LeadTool.Parameter.optional;
import static org.countersign.app.lead.LeadTool.Parameter.required;
import static org.countersign.app.lead.LeadTool.Type.FLAG;
import static org.countersign.app.lead.LeadTool.Type.TEXT;

import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.goal.Goals;
import org.countersign.app.lead.LeadTool.Effect;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;

/**
 * The tools for big work. None of them says yes, and none hands out the digest that a yes names.
 */
@Service
final class GoalTools {
  private static final int MOST_LISTED = 50;

  private final Goals goals;
  private final GoalSteering steering;

  @Inject
  GoalTools(Goals goals, GoalSteering steering) {
    this.goals = goals;
    this.steering = steering;
  }

  List<LeadTool> all() {
    return List.of(
        new LeadTool(
            "classify",
            "Proposes whether a request is one brief or a goal of several tasks, with its reasons. It goes by plain signs in the text, so use your own judgement too.",
            Effect.READS,
            List.of(required("text", TEXT, "The request, in the person's words.")),
            (asker, arguments) ->
                goals.classify(asker.caller(), asker.team(), arguments.text("text"))),
        new LeadTool(
            "propose_goal",
            "Stores a goal. Nothing runs until a person says yes to it; the planner then drafts its tasks, which need another yes.",
            Effect.PROPOSES,
            List.of(
                required(
                    "text",
                    TEXT,
                    "What is to be achieved, and how one can tell. Its first line is the title."),
                optional("repository", TEXT, "Required if the team has several."),
                optional(
                    "split",
                    FLAG,
                    "The text is one brief, to be done in at most 8 sequential parts.")),
            this::propose),
        new LeadTool(
            "read_goal",
            "One goal with its phase, plan and tasks, or else the list of open goals.",
            Effect.READS,
            List.of(optional("goal", TEXT, "Its id, such as G-2.")),
            this::read));
  }

  private Object propose(Asker asker, Arguments arguments) {
    GoalView goal =
        steering.propose(
            asker.caller(),
            asker.team(),
            arguments.text("text"),
            arguments.text("repository"),
            arguments.flag("split"),
            null);
    return Map.of("goal", goal.id(), "state", "It waits for a person to say yes.");
  }

  private Object read(Asker asker, Arguments arguments) {
    if (arguments.text("goal").isEmpty()) {
      return Map.of(
          "goals",
          goals.list(asker.caller(), asker.team(), true, null, MOST_LISTED).goals().stream()
              .map(goal -> line(asker, goal))
              .toList());
    }
    GoalView goal = goals.get(asker.caller(), asker.team(), arguments.text("goal"));
    Map<String, Object> told = line(asker, goal);
    if (asker.maySee(goal.dataClass())) {
      told.put("text", goal.text());
      Optional.ofNullable(goal.plan()).ifPresent(plan -> told.put("plan", plan));
      told.put("problems", goal.problems());
      told.put("waves", goal.waves());
      told.put("tasks", goal.tasks());
      if (goal.phase() == Phase.VERIFY) {
        Optional.ofNullable(goal.helper())
            .map(GoalTask::result)
            .ifPresent(report -> told.put("report", report));
      }
    }
    return told;
  }

  private static Map<String, Object> line(Asker asker, GoalView goal) {
    Map<String, Object> line = new LinkedHashMap<>();
    line.put("goal", goal.id());
    line.put(
        "title",
        asker.maySee(goal.dataClass())
            ? goal.title()
            : "(withheld: its data class is above yours)");
    line.put("phase", goal.phase());
    line.put("state", goal.state());
    line.put("reason", goal.reason());
    return line;
  }
}
