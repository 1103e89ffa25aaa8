package org.countersign.cli.flow;

import java.util.stream.Collectors;
import org.countersign.cli.invocation.Output;
import org.countersign.core.task.FlowChart;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.FlowView.Arrow;
import org.countersign.core.task.FlowView.Node;

/** A flow in a terminal. */
final class FlowReport {
  private FlowReport() {}

  /** The way when nothing sends the work back. */
  static String line(FlowView flow) {
    return FlowChart.line(flow).stream().map(FlowReport::name).collect(Collectors.joining(" -> "));
  }

  static void print(Output output, FlowView flow) {
    output.line("The flow %s is valid: %s".formatted(flow.name(), line(flow)));
    for (Node step : flow.steps()) {
      step.next().stream()
          .filter(arrow -> !arrow.forward())
          .map(arrow ->
              "  on %s, %s goes back to %s%s"
                  .formatted(arrow.outcome(), step.id(), arrow.to(), budget(flow, arrow)))
          .forEach(output::line);
    }
  }

  private static String budget(FlowView flow, Arrow arrow) {
    return flow.loops().stream()
        .filter(loop -> loop.name().equals(arrow.loop()))
        .map(loop -> " (loop %s, budget %d)".formatted(loop.name(), loop.budget()))
        .collect(Collectors.joining());
  }

  private static String name(Node step) {
    String name =
        step.branches().isEmpty()
            ? step.id()
            : step.branches().stream().map(FlowReport::name).collect(Collectors.joining(" + "));
    return step.optional() ? "[" + name + "]" : name;
  }
}
