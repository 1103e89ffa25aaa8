package org.countersign.core.flow;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Edge;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.team.ExtraArguments;
import org.countersign.core.team.Harness;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** Reads a flow of the pack. */
public final class FlowFile {
  private FlowFile() {}

  public static Flow parse(String yaml) {
    JsonNode root =
        Json.MAPPER.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
    Map<String, Integer> loops = new HashMap<>();
    root.path("loops").forEachEntry((name, rounds) -> loops.put(name, rounds.asInt()));
    Map<String, Step> steps = new HashMap<>();
    root.path("steps").forEachEntry((id, step) -> steps.put(id, step(step)));
    Flow flow =
        new Flow(
            root.path("name").asString(),
            root.path("start").asString(),
            Map.copyOf(loops),
            Map.copyOf(steps));
    require(steps.containsKey(flow.start()), "it starts at a step that does not exist");
    steps.forEach((id, step) -> check(flow, id, step));
    return flow;
  }

  private static Step step(JsonNode step) {
    Map<Outcome, Edge> next = new EnumMap<>(Outcome.class);
    step.path("next")
        .forEachEntry((outcome, edge) ->
            next.put(
                word(Outcome.class, outcome),
                edge.isObject()
                    ? new Edge(edge.path("to").asString(), edge.path("loop").asString())
                    : new Edge(edge.asString(), null)));
    return new Step(word(Kind.class, step.path("kind").asString()), Map.copyOf(next), asks(step));
  }

  private static Flow.Asks asks(JsonNode step) {
    Map<Harness, List<String>> arguments = new EnumMap<>(Harness.class);
    JsonNode lists = step.path("arguments");
    require(lists.isMissingNode() || lists.isObject(), "arguments must name each harness");
    lists.forEachEntry((name, list) -> {
      require(
          list.isArray() && list.valueStream().allMatch(JsonNode::isValueNode),
          "the arguments of " + name + " are not a list of words");
      Harness harness = word(Harness.class, name);
      arguments.put(
          harness,
          ExtraArguments.checked(harness, list.valueStream().map(JsonNode::asString).toList()));
    });
    return new Flow.Asks(
        step.path("skills").booleanValue(false),
        step.path("background_tasks").booleanValue(false),
        Map.copyOf(arguments));
  }

  private static void check(Flow flow, String id, Step step) {
    Set<Outcome> needed =
        switch (step.kind()) {
          case AGENT -> Set.of(Outcome.DONE);
          case CHECKS -> Set.of(Outcome.GREEN, Outcome.RED);
          case EVALUATOR -> Set.of(Outcome.APPROVE, Outcome.CHANGES);
          case PERSON, PUBLISH -> Set.of(Outcome.CHANGES);
        };
    require(step.next().keySet().containsAll(needed), "step " + id + " lacks an edge");
    for (Edge edge : step.next().values()) {
      require(flow.steps().containsKey(edge.to()), "there is no step " + edge.to());
      require(
          edge.loop() == null || flow.loops().containsKey(edge.loop()),
          "there is no loop " + edge.loop());
    }
  }

  private static <E extends Enum<E> & Named> E word(Class<E> type, String word) {
    return Named.parse(type, word).orElseThrow(() -> invalid("'" + word + "' is not known"));
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw invalid(otherwise);
    }
  }

  private static Refusal invalid(String why) {
    return Refusal.badInput(
        "flow-invalid", "The flow cannot be used: " + why + ".", "Correct it in the pack.");
  }
}
