package org.countersign.core.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.countersign.core.task.FlowChart.Line;
import org.countersign.core.task.FlowView.Arrow;
import org.countersign.core.task.FlowView.Node;

class FlowChartTest {
  /** Each two numbers are one step's way on and its way back. */
  @Property(tries = 200, seed = "8")
  void everyEdgeIsDrawnAndLinesInOneLaneNeverMeet(
      @ForAll @Size(min = 2, max = 24) List<@IntRange(max = 11) Integer> targets) {
    int count = targets.size() / 2;
    List<Node> steps =
        IntStream.range(0, count)
            .mapToObj(at ->
                new Node(
                    "s" + at,
                    "checks",
                    null,
                    false,
                    false,
                    false,
                    FlowView.Status.AHEAD,
                    List.of(
                        new Arrow("green", "s" + targets.get(2 * at) % count, null, true),
                        new Arrow("red", "s" + targets.get(2 * at + 1) % count, null, false)),
                    List.of()))
            .toList();

    FlowChart chart = FlowChart.of(new FlowView("f", "s0", steps, List.of(), List.of(), false));

    assertThat(chart.rows())
        .containsExactlyInAnyOrderElementsOf(steps)
        .startsWith(steps.getFirst());
    for (Node step : steps) {
      int row = chart.rows().indexOf(step);
      for (Arrow arrow : step.next()) {
        assertThat(
                chart.lines().stream()
                        .anyMatch(line ->
                            line.from().contains(row)
                                && chart.rows().get(line.to()).id().equals(arrow.to()))
                    || chart.goesStraightOn(row, arrow))
            .isTrue();
      }
    }
    for (Line line : chart.lines()) {
      assertThat(chart.lines())
          .filteredOn(other -> other.lane() == line.lane() && !other.equals(line))
          .allMatch(other -> other.bottom() < line.top() || other.top() > line.bottom());
    }
  }
}
