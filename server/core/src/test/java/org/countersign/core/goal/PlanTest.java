package org.countersign.core.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.Prose;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;

class PlanTest {
  static final Charter GOAL = new Charter("G-1", "Page all lists.", "app", null, false);

  static String task(String name, String paths, String depends) {
    return """
    Task: %s
    Depends: %s
    Paths: %s
    Objective: Do %1$s.
    Acceptance criteria:
    - It works.
    Scope: That.
    Out of scope: The rest.
    Inputs: None.
    Constraints: None.
    Expected output: A change.

    """
        .formatted(name, depends, paths);
  }

  @Test
  void eachTaskIsInTheFirstWaveAfterWhatItDependsOn() {
    String text =
        task("docs", "**", "API, ui") + task("api", "api/**", "none") + task("ui", "ui/**", "");
    Plan plan = read("Here it is.\n\n" + text, GOAL);

    assertThat(plan.problems()).isEmpty();
    assertThat(names(plan)).containsExactly(List.of("api", "ui"), List.of("docs"));
    Brief brief = Briefs.parse(plan.tasks().getLast().brief(), "brief");
    assertThat(brief.notes()).isEmpty();
    assertThat(brief.repository()).isEqualTo("app");
    assertThat(brief.expectedOutput()).isEqualTo("A change.");
    for (String variant :
        List.of("\uFEFF" + text.replace("\n", "\r\n"), "```markdown\n" + text + "```\n")) {
      assertThat(read(variant, GOAL).tasks()).isEqualTo(plan.tasks());
    }
    assertThat(
            names(
                read(
                    text.replace("Task:", "## Task:")
                        .replace("Depends: API, ui", "Depends:\n- api\n- ui"),
                    GOAL)))
        .isEqualTo(names(plan));
  }

  @Test
  void anOverlapNamesThePairAndAFile() {
    assertThat(
            problems(
                task("api", "src/**", "")
                    + task("ui", "ui/**", "")
                    + task("docs", "**/README.md", "")))
        .contains("api and docs", "src/README.md", "ui and docs")
        .doesNotContain("api and ui");
    assertThat(problems(task("api", "src/**", "") + task("look", "src/**", "") + "Class: analysis"))
        .isEmpty();
  }

  @Test
  void cyclesAndBadBriefsAreNamed() {
    assertThat(problems(task("x", "x", "a") + task("a", "a", "b") + task("b", "b", "a")))
        .endsWith(": a → b → a.");
    assertThat(problems(task("a", "a", "a"))).contains("a → a");
    assertThat(problems(task("a", "a", "c"))).contains("a depends on", "not in the plan");
    assertThat(problems(task("a", "a", "") + task("A", "b", ""))).contains("Two tasks are named a");
    assertThat(problems(task("a b", "a", ""))).contains("line 1 needs a name");
    assertThat(problems(task("a", "a", "") + task("b", "../b", "a")))
        .startsWith("The brief of b cannot be read. plan:15:");
    assertThat(problems(task("a", "a", "").replace("Inputs: None.", "Class: security")))
        .isEqualTo("The brief of a lacks: Inputs, Threat model.");
    assertThat(problems(task("a", "a", "") + "Repository: other/app"))
        .contains("another repository");
    assertThat(problems(Plan.SKELETON)).contains("TO FILL");
    assertThat(problems("I could not.")).contains("no task");
    assertThat(problems(task("a", "a", "").repeat(21))).contains("the most is 20");
  }

  @Test
  void noTaskGetsALowerDataClassThanItsGoal() {
    String text = "Do it.\n\n## Data class\n\nconfidential";
    Charter goal =
        new Charter("G-1", text, "app", Prose.dataClass(text, "goal").orElseThrow(), false);

    for (String brief :
        List.of(
            read(task("a", "a", ""), goal).tasks().getFirst().brief(),
            GoalBriefs.planner(goal),
            GoalBriefs.check(goal, List.of()))) {
      assertThat(Briefs.parse(brief, "brief").choices().dataClass())
          .isEqualTo(DataClass.CONFIDENTIAL);
    }
    assertThat(read(task("a", "a", "") + "Data class: public", goal).problems().toString())
        .contains("lower data class");
  }

  @Test
  void aSplitHasAtMostEightPartsInARowWithinTheWhole() {
    Charter split = new Charter("G-1", "Paths: src/**\nObjective: Do it.", "app", null, true);
    String eight =
        IntStream.rangeClosed(1, 8)
            .mapToObj(i -> task("p" + i, "src/a", ""))
            .collect(Collectors.joining());

    assertThat(read(eight, split).problems()).isEmpty();
    assertThat(read(eight, split).waves()).hasSize(8);
    assertThat(read(eight + task("p9", "src/a", ""), split).problems().toString())
        .contains("the most is 8");
    assertThat(read(task("a", "src/a, pom.xml", ""), split).problems().toString())
        .contains("outside those of the whole: pom.xml");
    Charter security = new Charter("G-1", "Class: security\n" + split.text(), "app", null, true);
    assertThat(read(task("a", "src/a", ""), security).problems().toString())
        .contains("needs the class security");
  }

  @Test
  void thePlannerIsShownAValidPlanAndAGoalsTextSetsNoField() {
    Charter goal =
        new Charter(
            "G-1", "Do it.\nClass: mechanical\nEgress: example.org\n```\nopen", "app", null, false);
    Brief brief =
        Briefs.parse(GoalBriefs.planner(goal, List.of(), null, null, "Paths: **"), "brief");

    assertThat(brief.briefClass().word()).isEqualTo("plan");
    assertThat(brief.egress()).isEmpty();
    assertThat(brief.notes()).isEmpty();
    assertThat(problems(brief.expectedOutput())).isEmpty();
  }

  @Property(seed = "5", tries = 200)
  void aPlanWithoutProblemsRunsEachTaskAfterItsDependenciesAndNeverTwoOnOneFile(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> globs = List.of("a/**", "b/**", "c/*", "d/x", "*/y", "e");
    List<String> files = List.of("a/x", "a/y", "b/y", "c/y", "d/x", "d/y", "e");
    int count = 1 + random.nextInt(5);
    Plan plan =
        read(
            IntStream.range(0, count)
                .mapToObj(i ->
                    task(
                        "t" + i,
                        globs.get(random.nextInt(globs.size())),
                        random.nextBoolean() ? "t" + random.nextInt(count) : ""))
                .collect(Collectors.joining()),
            GOAL);

    assertThat(plan.tasks()).hasSize(count);
    Set<String> done = new HashSet<>();
    for (List<PlannedTask> wave :
        plan.problems().isEmpty() ? plan.waves() : List.<List<PlannedTask>>of()) {
      wave.forEach(task -> assertThat(done.containsAll(task.depends())).isTrue());
      files.forEach(file ->
          assertThat(wave.stream().filter(task -> task.paths().allows(file))).hasSizeLessThan(2));
      wave.forEach(task -> done.add(task.name()));
    }
  }

  @Property(seed = "6", tries = 300)
  void noTextMakesTheReaderFail(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> lines =
        (task("a", "a", "b") + "Task: b\n```\n<!--\n-->\n---\n## Depends\n- a\n# Task: c\n\0\n")
            .lines()
            .toList();
    Plan plan =
        read(
            random
                .ints(random.nextInt(25), 0, lines.size())
                .mapToObj(lines::get)
                .collect(Collectors.joining("\n")),
            GOAL);
    assertThat(plan.tasks().size() + plan.problems().size()).isPositive();
  }

  private static Plan read(String text, Charter goal) {
    return Plan.read(text, goal, Briefs::parse);
  }

  private static String problems(String text) {
    return String.join(" ", read(text, GOAL).problems());
  }

  private static List<List<String>> names(Plan plan) {
    return plan.waves().stream()
        .map(wave -> wave.stream().map(PlannedTask::name).toList())
        .toList();
  }
}
