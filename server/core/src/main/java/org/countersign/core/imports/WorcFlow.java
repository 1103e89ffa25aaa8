package org.countersign.core.imports;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.text.Printable;

/**
 * Makes a flow and a class of one of worc's flows. Where it changes files, it gets the gate, review
 * and approval that it lacks, since no flow here publishes without them.
 */
final class WorcFlow {
  private static final String GATE = "added-gate";
  private static final String REVIEW = "added-review";
  private static final String APPROVAL = "added-approval";
  private static final String MERGE = "added-merge";
  private static final String ADDED = "added";
  private static final int LONGEST_FOCUS = 2000;

  private final Plan plan;
  private final Sources sources;
  private final String file;
  private final Values flow;
  private final Map<String, Map<String, Object>> steps = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> next = new HashMap<>();
  private final Map<String, String> loops = new LinkedHashMap<>();
  private final Set<String> ends = new HashSet<>();
  private final List<Item> used = new ArrayList<>();
  private final boolean writes;

  WorcFlow(Plan plan, Sources sources, String file, Values flow) {
    this.plan = plan;
    this.sources = sources;
    this.file = file;
    this.flow = flow;
    writes =
        flow.word("flow.permission_ceiling").matches("|workspace-write")
            && !flow.word("flow.output_policy").startsWith("private");
  }

  static String name(String theirs) {
    return theirs.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  void read() {
    List<String> nodes =
        flow.below("flow.nodes").stream().map(at -> "flow.nodes." + at + ".").toList();
    for (String at : nodes) {
      if (!node(at)) {
        flow.skip(
            "(?s).*",
            "The flow has a step that Countersign cannot run: %s."
                .formatted(Printable.quoted(flow.text(at + "id"))));
        flow.close();
        return;
      }
    }
    Set<String> entered = new HashSet<>();
    flow.below("flow.edges").forEach(at -> entered.add(edge("flow.edges." + at + ".")));
    String start =
        steps.keySet().stream().filter(id -> !entered.contains(id)).findFirst().orElse("");
    String name = name(take("flow.task_type"));
    used.addAll(flow.items("flow.name", "flow.permission_ceiling", "flow.output_policy"));
    if (plan.set(used, List.of("flows", name), ours(name, start))) {
      plan.set(flow.item("flow.task_type"), List.of("classes", name), Map.of("flow", name));
    }
    flow.skip(
        "flow\\.(publishing|nodes\\.\\d+\\.policy)",
        "A change is published here only after its gate, its review and a person's approval.");
    flow.keys("flow\\.nodes\\.\\d+\\.(network_access|git_evidence)")
        .forEach(key -> flow.skip(Pattern.quote(key), flow.isNo(key) ? Why.HOLDS : Why.LOOSENS));
    flow.skip("flow\\.network_policy", Why.LOOSENS);
    flow.skip(
        "flow\\.nodes\\.\\d+\\.role_file",
        "The file is absent or has more than 2,000 characters, so the step gets the pack's text alone.");
    flow.close();
  }

  private String take(String key) {
    used.addAll(flow.items(key));
    return flow.text(key);
  }

  /** False if it has no counterpart, and the flow would be another without it. */
  private boolean node(String at) {
    String id = take(at + "id");
    Map<String, Object> step = new LinkedHashMap<>();
    switch (take(at + "kind")) {
      case "agent" -> {
        step.put("kind", "agent");
        if (!take(at + "permission_profile").matches("|workspace-write") || !writes) {
          step.put("read_only", "true");
        }
        asks(at, step);
      }
      case "evaluator" -> {
        step.put("kind", "evaluator");
        if (take(at + "blocking").matches("(?i)false|no|off")) {
          step.put("advisory", "true");
        }
        asks(at, step);
      }
      case "checks" -> {
        if (!take(at + "checker").equals("command_profile")) {
          return false;
        }
        step.put("kind", "checks");
      }
      case "hitl" ->
          step.putAll(Crew.mapping("kind", "person", "ask", take(at + "signal") + ": " + id + "?"));
      case "publish" -> {
        ends.add(id);
        return true;
      }
      default -> {
        return false;
      }
    }
    steps.put(id, step);
    return true;
  }

  private void asks(String at, Map<String, Object> step) {
    String roleFile = Sources.folderOf(file) + flow.text(at + "role_file");
    String focus = flow.has(at + "role_file") ? sources.text(roleFile).strip() : "";
    if (!focus.isEmpty() && focus.length() <= LONGEST_FOCUS) {
      step.put("focus", focus);
      used.addAll(List.of(flow.item(at + "role_file"), Item.whole(roleFile)));
    } else if (!focus.isEmpty()) {
      plan.keep(Item.whole(roleFile), focus);
    }
    Crew.cli(flow.text(at + "provider"))
        .flatMap(cli -> Crew.provider(plan, cli))
        .ifPresent(provider -> {
          step.put("provider", provider.name());
          used.add(flow.item(at + "provider"));
        });
    if (flow.isNo(at + "network_access")) {
      step.put("sandbox", Map.of("network", List.of()));
      used.add(flow.item(at + "network_access"));
    }
  }

  /** Returns the step that it leads on to, and nothing for a way back. */
  private String edge(String at) {
    String from = flow.text(at + "from");
    String to = flow.text(at + "to");
    boolean advisory = steps.getOrDefault(from, Map.of()).containsKey("advisory");
    String outcome =
        switch (flow.text(at + "outcome")) {
          case "", "route:approve" -> "done";
          case "pass" -> "green";
          case "fail" -> "red";
          case "accept" -> advisory ? "done" : "approve";
          case "rework" -> advisory ? "" : "changes";
          default -> "";
        };
    String onward = outcome.matches("red|changes|") ? "" : to;
    if (outcome.isEmpty()) {
      return onward;
    }
    used.addAll(flow.items(at + "from", at + "to", at + "outcome"));
    Object target = to;
    if (flow.has(at + "loop") || flow.has(at + "budget")) {
      String loop = flow.has(at + "loop") ? take(at + "loop") : from;
      loops.put(loop, take(flow.has(at + "budget") ? at + "budget" : "flow.budgets." + loop));
      target = Crew.mapping("to", to, "loop", loop);
    }
    next.computeIfAbsent(from, _ -> new LinkedHashMap<>()).put(outcome, target);
    return onward;
  }

  /** With the fewest steps added that make it valid. If none do, the last try's fault is told. */
  private Map<String, Object> ours(String name, String start) {
    Map<String, Object> ours = Map.of();
    for (String ending : writes ? List.of(APPROVAL, REVIEW, GATE) : List.of(APPROVAL)) {
      ours = endingIn(ending, start);
      try {
        FlowFile.check(
            Json.write(
                Crew.mapping(
                    "name",
                    name,
                    "start",
                    start,
                    "loops",
                    ours.getOrDefault("loops", Map.of()),
                    "steps",
                    ours.getOrDefault("steps", Map.of()))),
            name);
        break;
      } catch (Refusal lacksSteps) {
        // The next ending has one more.
      }
    }
    return ours;
  }

  private Map<String, Object> endingIn(String ending, String start) {
    Map<String, Object> all = new LinkedHashMap<>();
    // What is sent back goes to the last agent that writes, which in worc is the one that mends.
    String mender = start;
    for (Map.Entry<String, Map<String, Object>> each : steps.entrySet()) {
      Map<String, Object> step = new LinkedHashMap<>(each.getValue());
      Map<String, Object> edges = new LinkedHashMap<>(next.getOrDefault(each.getKey(), Map.of()));
      Object kind = step.getOrDefault("kind", "");
      edges.putIfAbsent(
          kind.equals("checks")
              ? "green"
              : kind.equals("evaluator") && !step.containsKey("advisory") ? "approve" : "done",
          ending);
      edges.replaceAll((_, to) -> ends.contains(to.toString()) ? ending : to);
      step.put("next", edges);
      all.put(each.getKey(), step);
      mender = kind.equals("agent") && !step.containsKey("read_only") ? each.getKey() : mender;
    }
    Map<String, String> rounds = new LinkedHashMap<>(loops);
    Map<String, Object> back = Crew.mapping("to", mender, "loop", ADDED);
    if (ending.equals(GATE)) {
      all.put(GATE, step("checks", "green", REVIEW, "red", back));
    }
    if (!ending.equals(APPROVAL)) {
      all.put(REVIEW, step("evaluator", "approve", APPROVAL, "changes", back));
      rounds.put(ADDED, "2");
    }
    if (writes) {
      all.put(APPROVAL, step("person", "approve", MERGE, "changes", mender));
      all.put(MERGE, step("publish", "changes", mender));
    } else {
      all.put(APPROVAL, step("person", "changes", start));
    }
    return Crew.mapping("start", start, "loops", rounds, "steps", all);
  }

  private static Map<String, Object> step(String kind, Object... edges) {
    return Crew.mapping("kind", kind, "next", Crew.mapping(edges));
  }
}
