package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.core.Named;
import org.countersign.core.team.Harness;
import org.jspecify.annotations.Nullable;

/**
 * Steps, and the edges between them.
 *
 * @param loops how often the edges of each loop may be taken
 */
public record Flow(String name, String start, Map<String, Integer> loops, Map<String, Step> steps) {
  /** What a step does. */
  public enum Kind implements Named {
    AGENT,
    CHECKS,
    EVALUATOR,
    PERSON,
    PUBLISH
  }

  /** How a step can come out. */
  public enum Outcome implements Named {
    DONE,
    GREEN,
    RED,
    APPROVE,
    CHANGES
  }

  /** One step, and where each of its outcomes leads. */
  public record Step(Kind kind, Map<Outcome, Edge> next, Asks asks) {
    public Step(Kind kind, Map<Outcome, Edge> next) {
      this(kind, next, new Asks(false, false, Map.of()));
    }
  }

  /** What a bot's step turns on, and adds to each harness's command line. */
  public record Asks(
      boolean skills, boolean backgroundTasks, Map<Harness, List<String>> arguments) {}

  /** The way to a step, counted against a loop if it names one. */
  public record Edge(String to, @Nullable String loop) {}

  public Step step(String id) {
    return Objects.requireNonNull(steps.get(id), id);
  }

  /** Whether the flow leads to a merge, and so keeps what its worker writes. */
  public boolean publishes() {
    return first(Kind.PUBLISH).isPresent();
  }

  Optional<String> first(Kind kind) {
    return steps.keySet().stream().filter(id -> step(id).kind() == kind).sorted().findFirst();
  }
}
