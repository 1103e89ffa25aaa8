package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.FlowView.Status;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.Role;

/** Describes a flow for those who draw it. */
public final class FlowViews {
  private FlowViews() {}

  /** Without a task. */
  public static FlowView of(Flow flow) {
    Set<String> off = Switches.off(flow, Map.of());
    return view(flow, id -> off.contains(id) ? Status.OFF : Status.AHEAD, Map.of(), Route.NONE);
  }

  static FlowView of(Flow flow, Progress task) {
    Route route = task.routeOrNone();
    Set<String> off = Switches.off(flow, route.switches());
    List<String> ahead = task.state() == TaskState.MERGED ? List.of() : flow.lineFrom(task.step());
    List<String> line = flow.lineFrom(flow.start());
    Function<String, Status> status =
        id -> {
          String step = holderOf(flow, id);
          if (off.contains(id) || off.contains(step)) {
            return Status.OFF;
          }
          if (ahead.indexOf(step) == 0) {
            return route.joined().contains(id) ? Status.PASSED : Status.CURRENT;
          }
          return line.contains(step) && !ahead.contains(step) ? Status.PASSED : Status.AHEAD;
        };
    return view(flow, status, task.counts().loops(), route);
  }

  private static String holderOf(Flow flow, String id) {
    return flow.steps().keySet().stream()
        .filter(step -> flow.step(step).branches().containsKey(id))
        .findFirst()
        .orElse(id);
  }

  private static FlowView view(
      Flow flow, Function<String, Status> status, Map<String, Integer> used, Route route) {
    return new FlowView(
        flow.name(),
        flow.start(),
        nodes(flow.steps(), status),
        flow.loops().entrySet().stream()
            .map(loop ->
                new FlowView.Loop(
                    loop.getKey(), used.getOrDefault(loop.getKey(), 0), loop.getValue()))
            .toList(),
        route.notes(),
        !used.isEmpty() && !route.usedUp());
  }

  private static List<FlowView.Node> nodes(
      Map<String, Step> steps, Function<String, Status> status) {
    return steps.entrySet().stream()
        .map(each -> node(each.getKey(), each.getValue(), status))
        .toList();
  }

  private static FlowView.Node node(String id, Step step, Function<String, Status> status) {
    Role role = step.asks().role();
    return new FlowView.Node(
        id,
        step.kind().word(),
        role == null ? null : role.word(),
        step.presence() != Flow.Presence.ALWAYS,
        step.kind() == Kind.AGENT && step.aside(),
        step.kind() == Kind.EVALUATOR && step.aside(),
        status.apply(id),
        step.next().entrySet().stream()
            .map(edge ->
                new FlowView.Arrow(
                    edge.getKey().word(),
                    edge.getValue().to(),
                    edge.getValue().loop(),
                    edge.getKey().isForward()))
            .toList(),
        nodes(step.branches(), status));
  }
}
