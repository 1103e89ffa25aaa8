package org.countersign.core.flow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.countersign.core.Json;
import org.countersign.core.Refusal;

/**
 * Writes flows that are nearly sound: steps are left out or optional, and edges lead anywhere. So
 * it is the validation, and not this class, that picks the sound ones.
 */
final class RandomFlows {
  private static final List<String> LOOPS = List.of("one", "two", "three");

  private final Random random;
  private final List<Map<String, Object>> line = new ArrayList<>();
  private int branches;

  private RandomFlows(Random random) {
    this.random = random;
  }

  /** The first that passes the validation. */
  static Flow valid(Random random) {
    while (true) {
      try {
        return FlowFile.check(text(random), "random.yaml");
      } catch (Refusal _) {
        // The next one may.
      }
    }
  }

  static String text(Random random) {
    return new RandomFlows(random).write();
  }

  private String write() {
    boolean publishes = !oneIn(50);
    add(3, Map.of("kind", "agent", "read_only", true));
    add(5, Map.of("kind", "person", "ask", "Go on?"));
    add(5, parallel(false));
    int work = line.size();
    mostly(Map.of("kind", "agent"));
    add(4, Map.of("kind", "agent"));
    if (publishes) {
      mostly(Map.of("kind", "checks"));
      add(3, Map.of("kind", "evaluator", "advisory", true));
      mostly(oneIn(2) ? parallel(true) : Map.of("kind", "evaluator"));
      add(4, Map.of("kind", "evaluator"));
      add(8, Map.of("kind", "checks"));
      add(12, Map.of("kind", "agent"));
    }
    mostly(Map.of("kind", "person"));
    if (publishes) {
      line.add(new HashMap<>(Map.of("kind", "publish")));
    }
    Map<String, Object> steps = new LinkedHashMap<>();
    for (int at = 0; at < line.size(); at++) {
      line.get(at).put("next", edges(at, work));
      steps.put("s" + at, line.get(at));
    }
    Map<String, Integer> loops = new LinkedHashMap<>();
    boolean generous = oneIn(4);
    LOOPS.forEach(loop -> loops.put(loop, generous ? 12 + random.nextInt(8) : random.nextInt(4)));
    return Json.write(Map.of("name", "random", "start", "s0", "loops", loops, "steps", steps));
  }

  private Map<String, Object> parallel(boolean evaluates) {
    Map<String, Object> steps = new LinkedHashMap<>();
    for (int left = 2 + random.nextInt(3); left > 0; left--) {
      steps.put(
          "b" + branches++,
          perhapsOptional(
              evaluates && !oneIn(4)
                  ? Map.of("kind", "evaluator", "advisory", oneIn(3))
                  : Map.of("kind", "agent")));
    }
    return Map.of("kind", "parallel", "steps", steps);
  }

  private Map<String, Object> edges(int at, int work) {
    Map<String, Object> step = line.get(at);
    Object kind = step.get("kind");
    String on = "s" + (oneIn(25) ? random.nextInt(line.size()) : at + 1);
    if (kind.equals("checks")) {
      return Map.of("green", on, "red", counted(work));
    } else if (kind.equals("publish")) {
      return Map.of("changes", back(work));
    } else if (kind.equals("person") && !step.containsKey("ask")) {
      return at + 1 == line.size()
          ? Map.of("changes", back(work))
          : Map.of("approve", on, "changes", back(work));
    } else if (blocks(step)) {
      return Map.of("approve", on, "changes", counted(work), "bugs", counted(work));
    }
    return Map.of("done", on);
  }

  private static boolean blocks(Map<?, ?> step) {
    return step.get("steps") instanceof Map<?, ?> branches
        ? branches.values().stream().anyMatch(branch -> blocks((Map<?, ?>) branch))
        : step.get("kind").equals("evaluator") && !Boolean.TRUE.equals(step.get("advisory"));
  }

  private Object counted(int work) {
    return oneIn(6)
        ? back(work)
        : Map.of("to", back(work), "loop", LOOPS.get(random.nextInt(LOOPS.size())));
  }

  private String back(int work) {
    return "s" + (oneIn(5) ? random.nextInt(line.size()) : work);
  }

  private void mostly(Map<String, Object> step) {
    if (!oneIn(15)) {
      add(1, step);
    }
  }

  private void add(int chance, Map<String, Object> step) {
    if (oneIn(chance)) {
      line.add(perhapsOptional(step));
    }
  }

  private Map<String, Object> perhapsOptional(Map<String, Object> step) {
    Map<String, Object> copy = new HashMap<>(step);
    boolean may = !step.get("kind").equals("checks") && !step.equals(Map.of("kind", "person"));
    if (may && oneIn(4)) {
      copy.put("optional", oneIn(2) ? "default-on" : "default-off");
    }
    return copy;
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
