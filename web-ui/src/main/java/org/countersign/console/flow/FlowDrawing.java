package org.countersign.console.flow;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.OrderedList;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.html.UnorderedList;
import java.util.Objects;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.team.BotForm;
import org.countersign.core.task.FlowChart;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.FlowView.Arrow;
import org.countersign.core.task.FlowView.Node;
import org.countersign.core.task.FlowView.Status;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;

/** A flow as a list of steps. The lines beside it only repeat what each step says in words. */
public final class FlowDrawing extends Div {
  private static final long serialVersionUID = 1L;

  private final FlowView flow;
  private final @Nullable TaskState state;

  /** {@code state} is that of the task which stands in it, if there is one. */
  public FlowDrawing(FlowView flow, @Nullable TaskState state) {
    this.flow = flow;
    this.state = state;
    FlowChart chart = FlowChart.of(flow);
    OrderedList steps = new OrderedList();
    for (int row = 0; row < chart.rows().size(); row++) {
      steps.add(item(chart, row));
    }
    addClassName("flow");
    getStyle().set("grid-template-rows", "repeat(%s, auto)".formatted(chart.rows().size()));
    add(steps);
    chart.lines().forEach(line -> line.from().forEach(from -> add(line(from, line))));
  }

  private ListItem item(FlowChart chart, int row) {
    Node step = chart.rows().get(row);
    Div box = box(step);
    ListItem item = new ListItem(box);
    for (Arrow arrow : step.next()) {
      if (chart.goesStraightOn(row, arrow)) {
        item.addClassName("onward");
      } else {
        box.add(edge(arrow));
      }
    }
    if (step.status() == Status.CURRENT) {
      item.getElement().setAttribute("aria-current", "step");
    }
    return item;
  }

  private Div box(Node step) {
    Div head = Boxes.row(Texts.name(step.id()));
    Div facts = Boxes.div("facts", new Span(kind(step)));
    Div box = Boxes.div("flow-step " + step.status().word(), head, facts);
    if (step.status() == Status.CURRENT && state != null) {
      box.addClassName(Tone.of(state).word());
      head.add(Tone.badge(state));
    } else if (step.status() == Status.PASSED) {
      head.add(Texts.span("flow-mark", t("Done")));
    } else if (step.status() == Status.OFF) {
      head.add(Texts.span("flow-mark", state == null ? t("Off by default") : t("Skipped")));
    }
    if (step.readOnly()) {
      facts.add(new Span(t("read-only")));
    }
    if (step.advisory()) {
      facts.add(new Span(t("advisory")));
    }
    if (step.optional()) {
      box.addClassName("optional");
      facts.add(new Span(t("optional")));
    }
    if (!step.branches().isEmpty()) {
      UnorderedList branches = new UnorderedList();
      branches.addClassName("flow-branches");
      step.branches().forEach(branch -> branches.add(new ListItem(box(branch))));
      box.add(branches);
    }
    return box;
  }

  private static String kind(Node step) {
    return switch (step.kind()) {
      case "agent" -> step.role() == null ? t("Bot") : BotForm.roleName(step.role());
      case "checks" -> t("Gate");
      case "evaluator" -> BotForm.roleName(Objects.requireNonNullElse(step.role(), "review"));
      case "parallel" -> t("Side by side");
      case "person" -> t("A person");
      default -> t("The server merges");
    };
  }

  private Component edge(Arrow arrow) {
    Span to = Texts.name(arrow.to());
    Div edge =
        Boxes.div(
            "flow-edge",
            switch (arrow.outcome()) {
              case "red" -> around("If red: to %s", to);
              case "changes" -> around("For changes: to %s", to);
              case "bugs" -> around("For bugs alone: to %s", to);
              default -> around("Then: to %s", to);
            });
    flow.loops().stream()
        .filter(loop -> loop.name().equals(arrow.loop()))
        .forEach(loop -> {
          edge.add(" (" + rounds(loop) + ")");
          edge.setClassName("spent", loop.used() > 0 && loop.used() >= loop.budget());
        });
    return edge;
  }

  private String rounds(FlowView.Loop loop) {
    return state == null
        ? count(loop.budget(), "at most %s round", "at most %s rounds")
        : t("rounds used: %s of %s", loop.used(), loop.budget());
  }

  private static Div line(int from, FlowChart.Line line) {
    Div drawn = Boxes.div(from < line.to() ? "flow-line down" : "flow-line");
    drawn.getElement().setAttribute("aria-hidden", "true");
    drawn
        .getStyle()
        .set("grid-row", (Math.min(from, line.to()) + 1) + " / " + (Math.max(from, line.to()) + 1))
        .set("grid-column", "2 / " + (line.lane() + 3));
    return drawn;
  }
}
