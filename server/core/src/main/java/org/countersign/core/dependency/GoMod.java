package org.countersign.core.dependency;

import static org.countersign.core.threat.Ecosystem.GO;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads {@code go.mod}: what is required, as {@code replace} leaves it. */
final class GoMod {
  private static final Set<String> OTHERS =
      Set.of("module", "go", "toolchain", "godebug", "exclude", "retract", "tool", "ignore");

  private final List<List<String>> required = new ArrayList<>();
  private final Map<List<String>, List<String>> replaced = new LinkedHashMap<>();

  private GoMod() {}

  static void read(Manifest file) {
    GoMod module = new GoMod();
    String block = null;
    for (String line : file.text().lines().toList()) {
      String bare =
          line.split("//", 2)[0].replaceAll("[\"`]", "").replaceAll("[()]", " $0 ").strip();
      List<String> words = List.of(bare.split("\\s+", -1));
      if (bare.isEmpty() || (words.size() == 3 && words.subList(1, 3).equals(List.of("(", ")")))) {
        continue;
      }
      if (block == null && words.size() == 2 && words.getLast().equals("(")) {
        block = words.getFirst();
      } else if (block == null) {
        module.directive(words.getFirst(), words.subList(1, words.size()));
      } else if (bare.equals(")")) {
        block = null;
      } else {
        module.directive(block, words);
      }
    }
    if (block != null) {
      throw new Malformed();
    }
    module.report(file);
  }

  private void directive(String verb, List<String> words) {
    int arrow = words.indexOf("=>");
    int after = words.size() - arrow - 1;
    if (verb.equals("require") && words.size() == 2) {
      required.add(words);
    } else if (verb.equals("replace") && (arrow == 1 || arrow == 2) && (after == 1 || after == 2)) {
      replaced.put(words.subList(0, arrow), words.subList(arrow + 1, words.size()));
    } else if (!OTHERS.contains(verb)) {
      throw new Malformed();
    }
  }

  private void report(Manifest file) {
    for (List<String> module : required) {
      report(
          file,
          module.getFirst(),
          replaced.getOrDefault(module, replaced.getOrDefault(module.subList(0, 1), module)),
          true);
    }
    // A replacement also holds for a module that only a dependency requires.
    replaced.forEach((module, by) -> report(file, module.getFirst(), by, false));
  }

  private static void report(Manifest file, String name, List<String> taken, boolean used) {
    if (taken.size() == 1) {
      file.local(name, taken.getFirst());
    } else {
      file.pin(GO, taken.getFirst(), taken.getLast(), used);
    }
  }
}
