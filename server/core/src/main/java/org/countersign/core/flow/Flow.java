package org.countersign.core.flow;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;
import org.countersign.core.team.Tier;
import org.countersign.core.text.Place;
import org.jspecify.annotations.Nullable;

/**
 * Steps, and the edges between them.
 *
 * @param loops how often the edges of each loop may be taken, already clamped
 * @param steps in the order of the file, without the branches of parallel steps
 */
public record Flow(String name, String start, Map<String, Integer> loops, Map<String, Step> steps) {
  public static final int MOST_ROUNDS_OF_A_LOOP = 15;
  public static final int MOST_ROUNDS_OF_A_TASK = 30;

  /** What a step does. */
  public enum Kind implements Named {
    AGENT,
    CHECKS,
    EVALUATOR,
    PERSON,
    PUBLISH,
    PARALLEL
  }

  /** How a step can come out. */
  public enum Outcome implements Named {
    DONE,
    GREEN,
    RED,
    APPROVE,
    CHANGES,
    /** Changes, where every finding is a bug. */
    BUGS;

    /** Whether the work goes on, and not back. */
    public boolean isForward() {
      return this == DONE || this == GREEN || this == APPROVE;
    }
  }

  /** Whether a task may turn a step on or off, and which it is if the task does not say. */
  public enum Presence {
    ALWAYS,
    ON,
    OFF
  }

  /**
   * One step, and where each of its outcomes leads.
   *
   * @param aside whether it only leaves a note: a read-only agent, or an advisory evaluator
   * @param question what a person is asked, at a step that approves nothing
   * @param branches what a parallel step runs side by side; they have no edges of their own
   */
  public record Step(
      Kind kind,
      Map<Outcome, Edge> next,
      Asks asks,
      Presence presence,
      boolean aside,
      @Nullable String question,
      Map<String, Step> branches,
      Place place) {
    public boolean writes() {
      return kind == Kind.AGENT && !aside;
    }

    public boolean hasBot() {
      return kind == Kind.AGENT || kind == Kind.EVALUATOR;
    }

    /** Whether it is an evaluator whose verdict counts as a review. */
    public boolean blocks() {
      return kind == Kind.EVALUATOR && !aside;
    }

    /** Whether it is a person's approval of the head. */
    public boolean approves() {
      return kind == Kind.PERSON && next.containsKey(Outcome.APPROVE);
    }

    /** The outcome by which the work goes on. The step at which a flow ends has none. */
    public Optional<Outcome> forward() {
      return next.keySet().stream().filter(Outcome::isForward).findFirst();
    }
  }

  /**
   * What a step asks of its bot. What is null is left to the task's class and the team file.
   *
   * @param skills whether the prompt lists the repository's skills
   * @param packSkills those of the pack that it gets besides its role's
   * @param history whether the workspace has commits from before the base
   * @param sandbox a ceiling, so it can only narrow
   * @param focus what the bot is to attend to
   */
  public record Asks(
      boolean skills,
      boolean backgroundTasks,
      Map<Harness, List<String>> arguments,
      @Nullable Role role,
      @Nullable String provider,
      @Nullable String model,
      @Nullable Tier tier,
      List<String> packSkills,
      boolean history,
      @Nullable Ceiling sandbox,
      @Nullable String focus) {
    public static final Asks NONE = new Asks(false, false, Map.of());

    public Asks(boolean skills, boolean backgroundTasks, Map<Harness, List<String>> arguments) {
      this(
          skills, backgroundTasks, arguments, null, null, null, null, List.of(), false, null, null);
    }
  }

  /** The way to a step, counted against a loop if it names one. */
  public record Edge(String to, @Nullable String loop, Place place) {}

  /** A step, or a branch of one. */
  public Step step(String id) {
    Step step = steps.get(id);
    return step != null ? step : Objects.requireNonNull(all().get(id), id);
  }

  /** Every step, each followed by its branches. */
  public Map<String, Step> all() {
    Map<String, Step> all = new LinkedHashMap<>();
    steps.forEach((id, step) -> {
      all.put(id, step);
      all.putAll(step.branches());
    });
    return all;
  }

  /** The steps and branches that a task may turn on or off. */
  public List<String> optional() {
    return all().entrySet().stream()
        .filter(step -> step.getValue().presence() != Presence.ALWAYS)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether the flow leads to a merge, and so keeps what its worker writes. */
  public boolean publishes() {
    return steps.values().stream().anyMatch(step -> step.kind() == Kind.PUBLISH);
  }

  /** The steps that a task passes from this one on, if nothing sends it back. */
  public List<String> lineFrom(String first) {
    List<String> line = new ArrayList<>();
    for (String id = first; id != null && !line.contains(id); id = after(id)) {
      line.add(id);
    }
    return List.copyOf(line);
  }

  private @Nullable String after(String id) {
    Step step = step(id);
    return step.forward().map(step.next()::get).map(Edge::to).orElse(null);
  }

  /** The step at which a person has the result before them: to approve, or to read. */
  Optional<String> result() {
    return Stream.concat(lineFrom(start).stream(), steps.keySet().stream())
        .filter(id -> step(id).kind() == Kind.PERSON && step(id).question() == null)
        .findFirst();
  }

  Optional<String> first(Kind kind) {
    return Stream.concat(lineFrom(start).stream(), steps.keySet().stream())
        .filter(id -> step(id).kind() == kind)
        .findFirst();
  }
}
