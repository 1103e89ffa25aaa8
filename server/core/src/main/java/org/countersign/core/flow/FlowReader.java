package org.countersign.core.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Named;
import org.countersign.core.flow.Flow.Asks;
import org.countersign.core.flow.Flow.Edge;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.flow.Flow.Presence;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.team.Keys;
import org.countersign.core.team.Role;
import org.countersign.core.team.Value;
import org.countersign.core.team.Yaml;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * Gives a flow's YAML its meaning, step by step. {@link FlowRules} judges the ways between them.
 */
final class FlowReader {
  static final List<String> KEYS = List.of("name", "description", "start", "loops", "steps");
  static final List<String> EDGE_KEYS = List.of("to", "loop");
  static final int MOST_STEPS = 40;
  static final int MOST_BRANCHES = 4;
  static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_-]{0,39}");

  private final Keys flow;
  private final Map<String, Integer> loops = new LinkedHashMap<>();
  private final List<String> ids = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  FlowReader(Value whole) {
    flow = new Keys(whole, "a flow", KEYS);
  }

  /** {@code given} is its name, where the file around it gives one. */
  Flow read(@Nullable String given) {
    String name = given != null ? given : name(flow.required("name"), flow.required("name").text());
    flow.find("description").ifPresent(Value::text);
    for (Value loop : flow.find("loops").map(Value::members).orElse(List.of())) {
      loops.put(name(loop, loop.key()), rounds(loop));
    }
    Value listed = flow.required("steps");
    listed.members().forEach(step -> ids.add(name(step, step.key())));
    if (ids.isEmpty() || ids.size() > MOST_STEPS) {
      throw listed.bad("needs from 1 to %d steps".formatted(MOST_STEPS), "Add or remove some.");
    }
    taken.addAll(ids);
    Map<String, Step> steps = new LinkedHashMap<>();
    listed.members().forEach(step -> steps.put(step.key(), step(step, false)));
    return new Flow(
        name,
        flow.find("start").map(this::target).orElse(ids.getFirst()),
        Collections.unmodifiableMap(loops),
        Collections.unmodifiableMap(steps));
  }

  /** The keys of a step of this kind. */
  static List<String> keysOf(Kind kind) {
    List<String> keys = new ArrayList<>(List.of("kind", "next"));
    keys.addAll(
        switch (kind) {
          case AGENT -> List.of("optional", "read_only");
          case EVALUATOR -> List.of("optional", "advisory");
          case PARALLEL -> List.of("optional", "steps");
          case PERSON -> List.of("optional", "ask");
          case CHECKS, PUBLISH -> List.of();
        });
    if (kind == Kind.AGENT || kind == Kind.EVALUATOR) {
      keys.addAll(AsksReader.KEYS);
    }
    return keys;
  }

  private Step step(Value value, boolean branch) {
    Kind kind = kind(value);
    if (branch && kind != Kind.AGENT && kind != Kind.EVALUATOR) {
      throw value.bad(
          "cannot run beside others: only read-only agents and evaluators can",
          "Move it out of the parallel step.");
    }
    Keys keys = new Keys(value, "the step " + value.key(), keysOf(kind));
    Asks asks = AsksReader.read(keys);
    boolean aside =
        keys.find(kind == Kind.AGENT ? "read_only" : "advisory")
            .map(Value::yesOrNo)
            .orElse(kind == Kind.AGENT && (branch || asks.role() == Role.SCOUT));
    AsksReader.requireRoleFits(keys, kind, aside);
    String question = keys.optional("ask", AsksReader::prose);
    Map<String, Step> branches =
        kind == Kind.PARALLEL ? branches(keys.required("steps")) : Map.of();
    if (kind == Kind.PERSON && question == null && keys.find("optional").isPresent()) {
      throw keys.required("optional").bad("is only for a person's step that has ask", "Remove it.");
    }
    Presence presence = keys.find("optional").map(FlowReader::presence).orElse(Presence.ALWAYS);
    Step bare = new Step(kind, Map.of(), asks, presence, aside, question, branches, value.place());
    if (branch) {
      if (bare.writes()) {
        throw value.bad(
            "cannot run beside others: only read-only agents and evaluators can",
            "Move it out of the parallel step.");
      }
      keys.mentioned("next")
          .ifPresent(next -> {
            throw next.bad("belongs to the parallel step, and not to its branches", "Remove it.");
          });
      return bare;
    }
    return new Step(
        kind,
        edges(keys.required("next"), bare),
        asks,
        presence,
        aside,
        question,
        branches,
        value.place());
  }

  private static Kind kind(Value step) {
    return step.members().stream()
        .filter(member -> member.key().equalsIgnoreCase("kind"))
        .findFirst()
        .orElseThrow(() ->
            step.bad(
                "has no kind",
                "Give it one: agent, checks, evaluator, parallel, person or publish."))
        .oneOf(Kind.class);
  }

  private Map<String, Step> branches(Value listed) {
    if (listed.members().size() < 2 || listed.members().size() > MOST_BRANCHES) {
      throw listed.bad("needs from 2 to %d steps".formatted(MOST_BRANCHES), "Add or remove some.");
    }
    Map<String, Step> branches = new LinkedHashMap<>();
    for (Value branch : listed.members()) {
      if (!taken.add(name(branch, branch.key()))) {
        throw branch.bad("is the name of another step too", "Give each its own name.");
      }
      branches.put(branch.key(), step(branch, true));
    }
    return Collections.unmodifiableMap(branches);
  }

  private Map<Outcome, Edge> edges(Value next, Step step) {
    boolean judges = step.blocks() || step.branches().values().stream().anyMatch(Step::blocks);
    List<Outcome> needed =
        switch (step.kind()) {
          case AGENT, EVALUATOR, PARALLEL ->
              judges ? List.of(Outcome.APPROVE, Outcome.CHANGES) : List.of(Outcome.DONE);
          case CHECKS -> List.of(Outcome.GREEN, Outcome.RED);
          case PERSON -> List.of(step.question() == null ? Outcome.CHANGES : Outcome.DONE);
          case PUBLISH -> List.of(Outcome.CHANGES);
        };
    List<Outcome> allowed = new ArrayList<>(needed);
    if (judges) {
      allowed.add(Outcome.BUGS);
    } else if (step.kind() == Kind.PERSON && step.question() == null) {
      allowed.add(Outcome.APPROVE);
    }
    Keys keys = new Keys(next, "next", allowed.stream().map(Named::word).toList());
    needed.forEach(outcome -> keys.required(outcome.word()));
    Map<Outcome, Edge> edges = new EnumMap<>(Outcome.class);
    allowed.forEach(
        outcome -> keys.find(outcome.word()).ifPresent(value -> edges.put(outcome, edge(value))));
    return Collections.unmodifiableMap(edges);
  }

  private Edge edge(Value value) {
    if (!(value.node() instanceof Yaml.Mapping)) {
      return new Edge(target(value), null, value.place());
    }
    Keys keys = new Keys(value, "an edge", EDGE_KEYS);
    return new Edge(target(keys.required("to")), keys.optional("loop", this::loop), value.place());
  }

  private String target(Value value) {
    if (!ids.contains(value.text())) {
      throw value.bad(
          "names %s, which is no step that an edge can lead to"
              .formatted(Printable.quoted(value.text())),
          Spelling.advice(value.text(), ids));
    }
    return value.text();
  }

  private String loop(Value value) {
    if (!loops.containsKey(value.text())) {
      throw value.bad(
          "names %s, which has no budget".formatted(Printable.quoted(value.text())),
          "Give it a number of rounds under loops.");
    }
    return value.text();
  }

  private static int rounds(Value loop) {
    if (!loop.text().matches("[0-9]{1,9}")) {
      throw loop.bad(
          "cannot be " + Printable.quoted(loop.text()), "Give a number of rounds, from 0 to 15.");
    }
    return Math.min(Integer.parseInt(loop.text()), Flow.MOST_ROUNDS_OF_A_LOOP);
  }

  // Not true or false, which would not say what holds for a task that is silent.
  private static Presence presence(Value value) {
    if (!value.text().matches("(?i)default-o(n|ff)")) {
      throw value.bad(
          "cannot be " + Printable.quoted(value.text()), "Write default-on or default-off.");
    }
    return value.text().equalsIgnoreCase("default-on") ? Presence.ON : Presence.OFF;
  }

  static String name(Value at, String name) {
    if (!NAME.matcher(name).matches()) {
      throw at.place()
          .refusal(
              "bad-name",
              "%s cannot be a name in a flow.".formatted(Printable.quoted(name)),
              "Use up to 40 lower-case letters, digits, - and _, and start with a letter.");
    }
    return name;
  }
}
