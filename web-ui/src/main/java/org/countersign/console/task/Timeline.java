package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.Set;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.core.task.StepView;

/** The task's entries in the ledger. Those that only start or end a run wait for a request. */
final class Timeline extends Div {
  private static final long serialVersionUID = 1L;
  private static final Set<String> ROUTINE = Set.of("run-started", "run-ended");

  private final Live<StepView> shown = new Live<>("timeline", this::draw);
  private final String team;
  private final Button toggle = new Button();
  private List<StepView> steps = List.of();
  private boolean inFull;

  Timeline(String team) {
    this.team = team;
    toggle.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    toggle.addClickListener(click -> {
      inFull = !inFull;
      show(steps);
    });
    addClassNames("stack", "tight");
    add(shown, toggle);
  }

  void show(List<StepView> all) {
    steps = all;
    shown.showAll(
        all.stream()
            .filter(step -> inFull || !ROUTINE.contains(step.kind()) || step.equals(all.getLast()))
            .toList());
    shown.setClassName("abridged", !inFull);
    toggle.setText(inFull ? t("Show the main steps") : t("Show every entry in full"));
  }

  private Component draw(StepView step) {
    return Boxes.div(
        "step",
        Texts.prose(told(step.text())),
        Boxes.div(
            "facts",
            Texts.span("actor", step.actor()),
            Times.of(step.time()),
            new Span(new Anchor(Links.entry(team, step.index()), t("entry %s", step.index())))));
  }
}
