package org.countersign.core.flow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Edge;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.flow.Flow.Presence;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.text.Place;

/**
 * Walks every way through a flow, with each optional step both on and off, and keeps track of what
 * the last written commit has passed. It names the shortest way to each fault.
 */
final class Ways {
  /**
   * What is known of the head.
   *
   * @param written whether an agent has done work that nobody has sent back since
   */
  private record Head(boolean written, boolean gated, boolean reviewed, boolean approved) {
    static final Head NONE = new Head(false, false, false, false);
    static final Head FRESH = new Head(true, false, false, false);
  }

  private record Way(List<String> steps, Head head, Place via) {}

  private final Flow flow;
  private final Deque<Way> todo = new ArrayDeque<>();
  private final Set<Map.Entry<String, Head>> seen = new HashSet<>();
  private final Map<String, Refusal> problems = new LinkedHashMap<>();

  Ways(Flow flow) {
    this.flow = flow;
  }

  List<Refusal> problems() {
    todo.add(new Way(List.of(flow.start()), Head.NONE, flow.step(flow.start()).place()));
    while (!todo.isEmpty()) {
      Way way = todo.remove();
      if (seen.add(Map.entry(way.steps().getLast(), way.head()))) {
        visit(way);
      }
    }
    return List.copyOf(problems.values());
  }

  static String drawn(List<String> steps) {
    return String.join(" -> ", steps);
  }

  private void visit(Way way) {
    Step step = flow.step(way.steps().getLast());
    if (!admits(way, step)) {
      return;
    }
    step.next()
        .forEach((outcome, edge) -> {
          go(way, edge, after(step, outcome, way.head()));
          if (outcome.isForward() && step.presence() != Presence.ALWAYS) {
            go(way, edge, way.head());
          }
        });
  }

  private void go(Way way, Edge edge, Head head) {
    todo.add(
        new Way(
            Stream.concat(way.steps().stream(), Stream.of(edge.to())).toList(),
            head,
            edge.place()));
  }

  private Head after(Step step, Outcome outcome, Head head) {
    if (outcome == Outcome.RED) {
      return new Head(head.written(), false, false, false);
    }
    if (!outcome.isForward()) {
      return Head.NONE;
    }
    // Where nothing is published, any agent's summary is a result.
    boolean works =
        step.writes()
            || (!flow.publishes() && surely(step).anyMatch(each -> each.kind() == Kind.AGENT));
    return works
        ? Head.FRESH
        : new Head(
            head.written(),
            head.gated() || step.kind() == Kind.CHECKS,
            head.reviewed() || surely(step).anyMatch(Step::blocks),
            step.approves());
  }

  /** The step, and those of its branches that no task can turn off. */
  private static Stream<Step> surely(Step step) {
    return Stream.concat(
        Stream.of(step),
        step.branches().values().stream().filter(each -> each.presence() == Presence.ALWAYS));
  }

  /** Whether the step can be entered in this way. Past the first fault, all would be its echo. */
  private boolean admits(Way way, Step step) {
    Head head = way.head();
    boolean publishes = step.kind() == Kind.PUBLISH;
    boolean result = step.kind() == Kind.PERSON && step.question() == null;
    boolean evaluates =
        Stream.concat(Stream.of(step), step.branches().values().stream())
            .anyMatch(each -> each.kind() == Kind.EVALUATOR);
    boolean judges = evaluates || step.kind() == Kind.CHECKS;
    if (judges && !flow.publishes()) {
      return refuse(
          way,
          "flow-invalid",
          "the way %s judges a commit, but a flow that publishes nothing has none.",
          "Use read-only agents, or add a step that publishes.");
    }
    if ((judges || result || publishes) && !head.written()) {
      return refuse(
          way,
          "flow-skips-work",
          "the way %s goes on although no agent has done the work, or mended what was sent back.",
          "Lead it through an agent that writes and is not optional.");
    }
    boolean delivers = publishes || (result && flow.publishes());
    if ((evaluates || delivers) && !head.gated()) {
      return refuse(
          way,
          "flow-skips-gate",
          "the way %s skips the gate of the last written commit.",
          "After each agent that writes, put a step of the kind checks, before any evaluator.");
    }
    if (delivers && !head.reviewed()) {
      return refuse(
          way,
          "flow-skips-review",
          "the way %s skips the review of the last written commit.",
          "Lead it through an evaluator that is neither advisory nor optional.");
    }
    if (publishes && !head.approved()) {
      return refuse(
          way,
          "flow-skips-approval",
          "the way %s skips the approval of the last written commit.",
          "Let only a person's approve lead to the step that publishes.");
    }
    return true;
  }

  private boolean refuse(Way way, String code, String reason, String remedy) {
    problems.putIfAbsent(
        code + way.via() + way.steps().getLast(),
        way.via().refusal(code, reason.formatted(drawn(way.steps())), remedy));
    return false;
  }
}
