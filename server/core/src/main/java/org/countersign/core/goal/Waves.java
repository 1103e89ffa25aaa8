package org.countersign.core.goal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.core.text.Printable;

/**
 * Puts each task in the first wave after all that it depends on, and proves that no two of one wave
 * can touch the same file.
 *
 * @param tasks by wave; those that a cycle holds up come last, in wave 0
 */
record Waves(List<PlannedTask> tasks, List<String> problems) {
  private static final int MOST_OVERLAPS = 10;

  static Waves of(List<PlannedTask> unsorted) {
    Map<String, PlannedTask> left = new LinkedHashMap<>();
    unsorted.forEach(task -> left.put(task.name(), task));
    List<PlannedTask> sorted = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (int number = 1; !left.isEmpty(); number++) {
      List<PlannedTask> wave =
          left.values().stream()
              .filter(task -> task.depends().stream().noneMatch(left::containsKey))
              .toList();
      if (wave.isEmpty()) {
        problems.add(
            "These tasks wait for each other: %s.".formatted(String.join(" → ", cycle(left))));
        sorted.addAll(left.values());
        break;
      }
      for (int i = 0; i < wave.size(); i++) {
        PlannedTask task = wave.get(i);
        left.remove(task.name());
        sorted.add(task.inWave(number));
        for (int j = 0; j < i && problems.size() < MOST_OVERLAPS; j++) {
          overlap(wave.get(j), task).ifPresent(problems::add);
        }
      }
    }
    return new Waves(List.copyOf(sorted), List.copyOf(problems));
  }

  private static Optional<String> overlap(PlannedTask one, PlannedTask other) {
    return one.paths()
        .overlap(other.paths())
        .map(shared ->
            (shared.example() == null
                    ? "The tasks %s and %s are in one wave, and their Paths are too intricate to prove disjoint."
                        .formatted(one.name(), other.name())
                    : "The tasks %s and %s are in one wave, and their Paths %s and %s both allow %s."
                        .formatted(
                            one.name(),
                            other.name(),
                            Printable.quoted(shared.glob()),
                            Printable.quoted(shared.other()),
                            Printable.quoted(shared.example())))
                + " "
                + "Narrow them, or let one depend on the other.");
  }

  /** Each of these waits for another of them, so following that must come round. */
  private static List<String> cycle(Map<String, PlannedTask> stuck) {
    List<String> way = new ArrayList<>();
    String at = stuck.keySet().iterator().next();
    while (!way.contains(at)) {
      way.add(at);
      at =
          Objects.requireNonNull(stuck.get(at)).depends().stream()
              .filter(stuck::containsKey)
              .findFirst()
              .orElseThrow();
    }
    way.add(at);
    return way.subList(way.indexOf(at), way.size());
  }
}
