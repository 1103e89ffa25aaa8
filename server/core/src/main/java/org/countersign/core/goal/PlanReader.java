package org.countersign.core.goal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Excerpt;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Reads a plan, and holds each of its briefs to more than a brief by itself must say. */
final class PlanReader {
  private static final String FILE = "plan";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,39}");

  private final Charter goal;
  private final TeamBriefs briefs;
  private @Nullable Brief whole;
  private final List<String> problems = new ArrayList<>();

  PlanReader(Charter goal, TeamBriefs briefs) {
    this.goal = goal;
    this.briefs = briefs;
  }

  Plan read(String text) {
    List<Excerpt> excerpts = Excerpt.split(text, FILE);
    int most = goal.split() ? Plan.MOST_PARTS : Plan.MOST_TASKS;
    if (excerpts.isEmpty()) {
      return new Plan(
          text,
          List.of(),
          List.of("The plan has no task. Start each with a line such as \"Task: api\"."));
    }
    if (excerpts.size() > most) {
      return new Plan(
          text,
          List.of(),
          List.of("The plan has %d tasks, and the most is %d.".formatted(excerpts.size(), most)));
    }
    try {
      whole = goal.split() ? briefs.read(goal.text(), "goal") : null;
    } catch (Refusal underNewRules) {
      problems.add(underNewRules.getMessage());
    }
    Set<String> names = new HashSet<>();
    List<PlannedTask> tasks = new ArrayList<>();
    for (Excerpt excerpt : excerpts) {
      String name = excerpt.name().toLowerCase(Locale.ROOT);
      if (!NAME.matcher(name).matches()) {
        problems.add(
            "The task in line %d needs a name of up to 40 letters, digits and hyphens."
                .formatted(excerpt.start().line()));
      } else if (!names.add(name)) {
        problems.add("Two tasks are named %s.".formatted(name));
      } else {
        try {
          tasks.add(task(name, excerpt, tasks.isEmpty() ? null : tasks.getLast().name()));
        } catch (Refusal unreadable) {
          problems.add(
              "The brief of %s cannot be read.".formatted(name) + " " + unreadable.getMessage());
        }
      }
    }
    for (PlannedTask task : tasks) {
      task.depends().stream()
          .filter(name -> !names.contains(name))
          .findFirst()
          .ifPresent(name ->
              problems.add(
                  "The task %s depends on %s, which is not in the plan."
                      .formatted(task.name(), Printable.quoted(name))));
    }
    Waves waves = Waves.of(tasks);
    problems.addAll(waves.problems());
    return new Plan(text, waves.tasks(), List.copyOf(problems));
  }

  private PlannedTask task(String name, Excerpt excerpt, @Nullable String before) {
    Brief brief = briefs.read(excerpt.brief(), FILE);
    List<String> missing = missing(brief);
    if (!missing.isEmpty()) {
      problems.add("The brief of %s lacks: %s.".formatted(name, String.join(", ", missing)));
    }
    keepWithinGoal(name, brief);
    Stream<String> named = excerpt.depends().stream().map(word -> word.toLowerCase(Locale.ROOT));
    return new PlannedTask(
        name,
        0,
        brief.objective(),
        className(brief),
        brief.briefClass().writes() ? brief.paths() : PathRules.of(List.of()),
        Stream.concat(Stream.ofNullable(goal.split() ? before : null), named).distinct().toList(),
        brief.choices().dataClass(),
        GoalBriefs.task(goal, name, brief));
  }

  private static List<String> missing(Brief brief) {
    Map<String, Boolean> given = new LinkedHashMap<>();
    given.put("Acceptance criteria", !brief.acceptanceCriteria().isEmpty());
    given.put("Scope", brief.scope() != null);
    given.put("Out of scope", brief.outOfScope() != null);
    given.put("Inputs", brief.inputs() != null);
    given.put("Constraints", brief.constraints() != null);
    given.put("Expected output", brief.expectedOutput() != null);
    given.put("Threat model", !isSecurity(brief) || brief.threatModel() != null);
    given.values().removeIf(Boolean::booleanValue);
    return List.copyOf(given.keySet());
  }

  private void keepWithinGoal(String name, Brief brief) {
    if (brief.repository() != null && !brief.repository().equalsIgnoreCase(goal.repository())) {
      problems.add(
          "The task %s names another repository than the goal's, which is %s."
              .formatted(name, goal.repository()));
    }
    DataClass least = goal.dataClass();
    DataClass own = brief.choices().dataClass();
    if (least != null && own != null && least.isAbove(own)) {
      problems.add(
          "The task %s names a lower data class than the goal's, which is %s."
              .formatted(name, least.word()));
    }
    if (whole == null || !brief.briefClass().writes()) {
      return;
    }
    List<String> outside = whole.paths().uncovered(brief.paths());
    if (!outside.isEmpty()) {
      problems.add(
          "The part %s has Paths outside those of the whole: %s."
              .formatted(name, Printable.clip(String.join(", ", outside), 300)));
    }
    // These two can bring checks that a part must not shed.
    boolean strict = isSecurity(whole) || whole.choices().teamClass() != null;
    if (strict && !className(brief).equals(className(whole))) {
      problems.add(
          "The part %s needs the class %s, as the whole has it.".formatted(name, className(whole)));
    }
  }

  private static String className(Brief brief) {
    return Objects.requireNonNullElse(brief.choices().teamClass(), brief.briefClass().word());
  }

  private static boolean isSecurity(Brief brief) {
    return brief.briefClass() == BriefClass.SECURITY;
  }
}
