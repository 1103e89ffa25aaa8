package org.countersign.core.task;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.task.FlowView.Arrow;
import org.countersign.core.task.FlowView.Node;

/**
 * Lays a flow out as one column of steps. An edge that goes on to the next row is a plain arrow.
 * Every other is a line in a lane beside the column, and the lines into one step share a lane.
 *
 * @param rows the steps that a task passes if all is well, and after them the others
 */
public record FlowChart(List<Node> rows, List<Line> lines) {
  /**
   * The edges into one row.
   *
   * @param lane counted from the column outwards
   */
  public record Line(List<Integer> from, int to, int lane) {
    public int top() {
      return Math.min(to, Collections.min(from));
    }

    public int bottom() {
      return Math.max(to, Collections.max(from));
    }
  }

  public static FlowChart of(FlowView flow) {
    List<Node> line = line(flow);
    List<Node> rows =
        Stream.concat(line.stream(), flow.steps().stream().filter(step -> !line.contains(step)))
            .toList();
    FlowChart bare = new FlowChart(rows, List.of());
    List<Line> lines = new ArrayList<>();
    IntStream.range(0, rows.size())
        .mapToObj(bare::into)
        .filter(each -> !each.from().isEmpty())
        // Short lines take the inner lanes, so that fewer cross.
        .sorted(Comparator.comparingInt(each -> each.bottom() - each.top()))
        .forEachOrdered(each -> lines.add(new Line(each.from(), each.to(), freeLane(each, lines))));
    return new FlowChart(rows, List.copyOf(lines));
  }

  /** The steps that a task passes if nothing sends it back. */
  public static List<Node> line(FlowView flow) {
    List<Node> line = new ArrayList<>();
    Optional<Node> next = find(flow, flow.start());
    while (next.isPresent() && !line.contains(next.get())) {
      line.add(next.get());
      next =
          next.get().next().stream()
              .filter(Arrow::forward)
              .findFirst()
              .flatMap(arrow -> find(flow, arrow.to()));
    }
    return line;
  }

  /** Whether this edge of the row is the plain arrow to the row below. */
  public boolean goesStraightOn(int row, Arrow arrow) {
    return arrow.forward() && row + 1 < rows.size() && rows.get(row + 1).id().equals(arrow.to());
  }

  private Line into(int to) {
    List<Integer> from =
        IntStream.range(0, rows.size())
            .filter(row ->
                rows.get(row).next().stream()
                    .anyMatch(arrow ->
                        arrow.to().equals(rows.get(to).id()) && !goesStraightOn(row, arrow)))
            .boxed()
            .toList();
    return new Line(from, to, 0);
  }

  private static int freeLane(Line line, List<Line> laid) {
    List<Integer> taken =
        laid.stream()
            .filter(other -> other.top() <= line.bottom() && line.top() <= other.bottom())
            .map(Line::lane)
            .toList();
    return IntStream.iterate(0, lane -> lane + 1)
        .filter(lane -> !taken.contains(lane))
        .findFirst()
        .orElseThrow();
  }

  private static Optional<Node> find(FlowView flow, String id) {
    return flow.steps().stream().filter(step -> step.id().equals(id)).findFirst();
  }
}
