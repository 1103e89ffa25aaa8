package org.countersign.core.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Edge;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.text.Place;

/** Judges the shape of a flow: that each step is reached, and that each task comes to an end. */
public final class FlowRules {
  private final Flow flow;
  private final Map<String, Refusal> problems = new LinkedHashMap<>();

  private FlowRules(Flow flow) {
    this.flow = flow;
  }

  /** All that is wrong with it, each with its line. */
  public static List<Refusal> problems(Flow flow) {
    FlowRules rules = new FlowRules(flow);
    rules.requireReached();
    rules.requireBounded();
    rules.requireOneEnd();
    return Stream.concat(new Ways(flow).problems().stream(), rules.problems.values().stream())
        .toList();
  }

  private void requireReached() {
    Set<String> reached = routesFrom(flow.start(), (_, _) -> true).keySet();
    flow.steps()
        .forEach((id, step) -> {
          if (!reached.contains(id)) {
            add(
                step.place(),
                "step-unreachable",
                "no way from the start leads to the step %s.".formatted(id),
                "Let an edge lead to it, or remove it.");
          }
        });
  }

  /** A circle is bounded by a budget, or by a person who must act in each round. */
  private void requireBounded() {
    BiPredicate<Step, Edge> free =
        (step, edge) ->
            edge.loop() == null
                && (step.kind() != Kind.PERSON || step.presence() != Flow.Presence.ALWAYS);
    flow.steps()
        .forEach((id, step) ->
            step.next()
                .forEach((outcome, edge) -> {
                  List<String> back = routesFrom(edge.to(), free).get(id);
                  if (!outcome.isForward() && free.test(step, edge) && back != null) {
                    add(
                        edge.place(),
                        "loop-unbounded",
                        "the loop %s has no budget."
                            .formatted(Ways.drawn(back) + " -> " + edge.to()),
                        "Write the edge as {to: STEP, loop: NAME}, and give that loop its rounds under loops.");
                  }
                }));
    Set<String> circling = new HashSet<>();
    flow.steps()
        .forEach((id, step) -> {
          List<String> line = flow.lineFrom(id);
          Step last = flow.step(line.getLast());
          boolean circles =
              last.forward().map(last.next()::get).map(Edge::to).filter(id::equals).isPresent();
          if (circles && circling.addAll(line)) {
            add(
                step.place(),
                "flow-endless",
                "the way %s goes round even when all is well."
                    .formatted(Ways.drawn(line) + " -> " + id),
                "Let it lead on to a person.");
          }
        });
  }

  private void requireOneEnd() {
    Set<Kind> seen = new HashSet<>();
    flow.steps()
        .forEach((id, step) -> {
          boolean end =
              step.kind() == Kind.PUBLISH
                  || (step.kind() == Kind.PERSON && step.question() == null);
          if (end && !seen.add(step.kind())) {
            add(
                step.place(),
                "flow-invalid",
                "%s is a second step of the kind %s.".formatted(id, step.kind().word()),
                "Keep one. A person's step that only asks something needs ask.");
          }
          if (step.kind() != Kind.PERSON || step.question() != null) {
            return;
          }
          Edge approve = step.next().get(Outcome.APPROVE);
          if (approve == null ? flow.publishes() : flow.step(approve.to()).kind() != Kind.PUBLISH) {
            add(
                approve == null ? step.place() : approve.place(),
                "flow-invalid",
                "an approval at %s must lead straight to the step that publishes.".formatted(id),
                "Give approve that step. A flow that publishes nothing has no approve here.");
          }
          // What a person asks for is never refused for want of rounds.
          step.next().values().stream()
              .filter(edge -> edge.loop() != null)
              .forEach(edge ->
                  add(
                      edge.place(),
                      "flow-invalid",
                      "a person's act at %s uses no rounds.".formatted(id),
                      "Remove the loop from this edge."));
        });
  }

  /** The shortest route to each step that the edges which pass the test lead to. */
  private Map<String, List<String>> routesFrom(String first, BiPredicate<Step, Edge> open) {
    Map<String, List<String>> routes = new HashMap<>(Map.of(first, List.of(first)));
    Deque<List<String>> todo = new ArrayDeque<>(routes.values());
    while (!todo.isEmpty()) {
      List<String> route = todo.remove();
      Step step = flow.step(route.getLast());
      for (Edge edge : step.next().values()) {
        if (open.test(step, edge) && !routes.containsKey(edge.to())) {
          List<String> longer = new ArrayList<>(route);
          longer.add(edge.to());
          routes.put(edge.to(), longer);
          todo.add(longer);
        }
      }
    }
    return routes;
  }

  private void add(Place place, String code, String reason, String remedy) {
    problems.putIfAbsent(reason, place.refusal(code, reason, remedy));
  }
}
