package org.countersign.core.imports;

import static org.countersign.core.team.TeamDocument.BOTS;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Role;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Gives one bot the sandbox of an awf spec, as far as that stays inside the repository. */
record AwfSpec(Plan plan, Values spec, String bot) {
  static void read(Plan plan, Sources sources) {
    List<String> files =
        sources.paths().size() == 1
            ? sources.paths()
            : sources.paths().stream().filter(path -> Sources.endsWith(path, ".json")).toList();
    if (files.size() > 1) {
      throw Sources.ambiguous(files);
    }
    for (String file : files) {
      String wanted = plan.options().bot();
      List<String> bots =
          (wanted == null ? plan.policy().botsWith(Role.WORKER) : plan.policy().bots())
              .stream().map(BotSpec::name).toList();
      if (bots.isEmpty()) {
        throw Refusal.badInput(
            "import-target-unknown",
            "The team has no worker whose sandbox this could be.",
            "Add one first.");
      }
      new AwfSpec(
              plan,
              new Values(plan, file, json(sources.text(file), file)),
              Plan.chosen(wanted, bots))
          .read();
    }
  }

  private static JsonNode json(String text, String file) {
    int line = 0;
    try {
      JsonNode tree = Json.MAPPER.readTree(text);
      if (tree.isObject()) {
        return tree;
      }
    } catch (JacksonException e) {
      line = e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getLineNr());
    }
    throw new Place(file, line)
        .refusal(
            "bad-json",
            "this is not one JSON object with each key once.",
            "Check its commas, brackets and quotes.");
  }

  private void read() {
    if (spec.keys("(read|write|network|srt|docker|sockets|webSearch)(\\..*)?").isEmpty()) {
      return;
    }
    paths();
    plan.extend(
        spec.item("network"),
        List.of(BOTS, bot, "network"),
        List.of(),
        spec.list("network").stream().map(host -> host.toLowerCase(Locale.ROOT)).toList());
    spec.skip("sockets", Why.LOOSENS);
    spec.skip("webSearch", spec.isNo("webSearch") ? Why.HOLDS : Why.LOOSENS);
    spec.keys("(srt|docker)(\\..*)?").forEach(key -> plan.skip(spec.item(key), Why.OPERATOR));
    spec.close();
  }

  private void paths() {
    List<String> written = inside("write");
    // Without any, awf lets nothing be written.
    plan.set(
        spec.item("write"),
        List.of(BOTS, bot, "sandbox", "write"),
        written.stream().flatMap(AwfSpec::globs).distinct().toList());
    for (String path : inside("read")) {
      if (!written.contains(path)
          && written.stream().anyMatch(root -> root.isEmpty() || path.startsWith(root + "/"))) {
        // Globs have no exceptions, so the nearest is that a change there needs a person.
        plan.extend(spec.item("read"), List.of("protected_paths"), List.of(), List.of(path));
      } else {
        plan.skip(spec.item("read"), Why.HOLDS);
      }
    }
  }

  /** The paths that lie in the repository, from its root, which is empty. The others are named. */
  private List<String> inside(String key) {
    List<String> paths = new ArrayList<>();
    for (String path : spec.list(key)) {
      List<String> names =
          Stream.of(path.strip().split("/", -1)).filter(name -> !name.matches("\\.?")).toList();
      if (path.strip().matches("(?s)|([/~]|[A-Za-z]:).*|.*[*?\\\\].*") || names.contains("..")) {
        plan.skip(
            spec.item(key),
            "%s is no plain path inside the repository, and would loosen isolation."
                .formatted(Printable.quoted(path)));
      } else {
        paths.add(String.join("/", names));
      }
    }
    return paths;
  }

  private static Stream<String> globs(String path) {
    return path.isEmpty() ? Stream.of("**") : Stream.of(path, path + "/**");
  }
}
