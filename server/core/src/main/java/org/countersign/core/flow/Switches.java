package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Presence;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;

/** The optional steps that a brief turns on or off. */
public final class Switches {
  /** These have a field of their own, which a brief may carry whatever its flow is. */
  private static final Set<String> COMMON = Set.of("scout", "research");

  private Switches() {}

  /** The steps that a task leaves out. Only an optional step can be among them. */
  public static Set<String> off(Flow flow, Map<String, Boolean> wishes) {
    return flow.optional().stream()
        .filter(id -> !wishes.getOrDefault(id, flow.step(id).presence() == Presence.ON))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Refuses what the flow does not allow, and returns a remark on each wish without effect. */
  public static List<String> admit(Flow flow, Map<String, Boolean> wishes) {
    Map<String, Step> steps = flow.all();
    List<String> optional = flow.optional();
    wishes.forEach((id, on) -> {
      boolean known = steps.containsKey(id);
      if (known ? !on && !optional.contains(id) : !COMMON.contains(id)) {
        throw Refusal.badInput(
            "step-not-optional",
            "The flow %s has no optional step %s.".formatted(flow.name(), Printable.quoted(id)),
            optional.isEmpty() ? "Remove it from the brief." : Spelling.advice(id, optional));
      }
    });
    return wishes.entrySet().stream()
        .filter(wish -> wish.getValue() && !steps.containsKey(wish.getKey()))
        .map(wish ->
            "The flow %s has no step %s, so none runs.".formatted(flow.name(), wish.getKey()))
        .toList();
  }
}
