package org.countersign.console.goal;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.OrderedList;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.function.Predicate;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.goal.GoalState;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;
import org.countersign.core.goal.PlannedTask;
import org.countersign.core.goal.Sizing;
import org.countersign.core.task.TaskState;

/** Draws the parts of a goal. */
final class GoalParts {
  private GoalParts() {}

  static Span badge(GoalView goal) {
    return switch (goal.state()) {
      case ACTIVE -> Tone.BUSY.badge("Under way");
      case READY -> Tone.GOOD.badge("Waits for a yes");
      case BLOCKED -> Tone.BAD.badge("Blocked");
      case DONE -> Tone.DONE.badge("Done");
      case CANCELLED -> Tone.PLAIN.badge("Cancelled");
    };
  }

  static String name(Phase phase) {
    return switch (phase) {
      case INIT -> t("Init");
      case CONCEPT -> t("Concept");
      case REALIZE -> t("Realize");
      case VERIFY -> t("Verify");
    };
  }

  static Component phases(GoalView goal) {
    OrderedList bar = new OrderedList();
    bar.addClassName("steps-bar");
    bar.getElement().setAttribute("aria-label", t("Phases"));
    for (Phase phase : Phase.values()) {
      ListItem step = new ListItem(new Span(name(phase)));
      step.setClassName(
          "passed", phase.compareTo(goal.phase()) < 0 || goal.state() == GoalState.DONE);
      if (phase == goal.phase() && !goal.state().hasEnded()) {
        step.getElement().setAttribute("aria-current", "step");
      }
      bar.add(step);
    }
    return bar;
  }

  static Component sizing(Sizing sizing) {
    return Tone.PLAIN.notice(
        sizing.size() == Sizing.Size.GOAL ? "This reads like a goal" : "This reads like one brief",
        Texts.bullets(sizing.reasons().stream().map(Words::told).toList()));
  }

  static Component planned(List<PlannedTask> tasks) {
    Div waves = Boxes.div("stack tight");
    int wave = -1;
    for (PlannedTask task : tasks) {
      if (task.wave() != wave) {
        wave = task.wave();
        waves.add(Texts.span("strong", wave == 0 ? t("In no wave") : t("Wave %s", wave)));
      }
      Div facts = Boxes.div("facts", Texts.code(task.name()), Texts.code(task.briefClass()));
      if (!task.paths().patterns().isEmpty()) {
        facts.add(Texts.code(task.paths().toString()));
      }
      if (!task.depends().isEmpty()) {
        facts.add(Texts.span("", t("after %s", String.join(", ", task.depends()))));
      }
      waves.add(
          new Fold(
              Boxes.div(
                  "planned", Texts.span("clamp", task.objective().replaceAll("\\s+", " ")), facts),
              () -> Texts.block(task.brief())));
    }
    return waves;
  }

  static Component tasks(GoalView goal) {
    Div waves = Boxes.div("stack tight");
    List<String> current = goal.waves().stream().flatMap(List::stream).toList();
    for (int i = 0; i < goal.waves().size(); i++) {
      group(waves, t("Wave %s", i + 1), goal, goal.waves().get(i)::contains);
    }
    group(waves, t("From earlier plans"), goal, id -> !current.contains(id));
    return waves;
  }

  private static void group(Div into, String title, GoalView goal, Predicate<String> belongs) {
    Div items = Boxes.div("items");
    goal.tasks().stream()
        .filter(task -> belongs.test(task.id()))
        .forEach(task -> items.add(task(goal.team(), task)));
    if (items.getComponentCount() > 0) {
      into.add(Texts.span("strong", title), items);
    }
  }

  static Component task(String team, GoalTask task) {
    return Links.item(
        Links.task(team, task.id()),
        task.objective(),
        Tone.badge(task.state()),
        Texts.span("task-id", task.id()),
        Texts.span(
            "clamp",
            task.state() == TaskState.QUESTION
                ? t("It waits for your answer.")
                : told(task.reason()).replaceAll("\\s+", " ")));
  }

  static Component step(String team, GoalView.Step step) {
    String done =
        switch (step.kind()) {
          case PROPOSED -> t("Proposed");
          case PLANNED -> t("Plan written");
          case REPLANNED -> t("New plan requested");
          case AGREED ->
              switch (step.phase()) {
                case INIT -> t("Goal confirmed");
                case CONCEPT -> t("Plan confirmed");
                case REALIZE -> t("Work confirmed");
                case VERIFY -> t("Result confirmed");
              };
          case CANCELLED -> t("Cancelled");
        };
    return Deeds.of(team, done, step.deed());
  }
}
