package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.core.text.Place;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Our settings among people's own. TOML allows no key and no table twice, so theirs come first. */
final class TomlSettings {
  private static final TomlMapper TOML = new TomlMapper();

  private TomlSettings() {}

  /** The region, whose each line is one key, less the keys and tables that people have. */
  static Region fit(String path, Fences fences, Region region, Consumer<Finding> found) {
    JsonNode theirs = parse(path, fences.withoutAll().text());
    List<String> lines = new ArrayList<>();
    for (String line : region.text().lines().toList()) {
      String key = key(line);
      JsonNode ours = at(parse(path, line), key);
      if (!theirs.has(key.replaceFirst("\\..*", ""))) {
        lines.add(line);
      } else if (!at(theirs, key).equals(ours)) {
        found.accept(Finding.theirs(path, key, at(theirs, key), ours));
      }
    }
    Region fitted = new Region(region.name(), region.security(), String.join("\n", lines));
    JsonNode merged = parse(path, fences.with(fitted).text());
    if (lines.stream().anyMatch(line -> at(merged, key(line)).isMissingNode())) {
      throw new Place(path, 0)
          .refusal(
              "fence-broken",
              "the region %s stands inside a table, where it has no effect."
                  .formatted(region.name()),
              "Move it to the top of the file. Nothing was changed.");
    }
    return fitted;
  }

  private static String key(String line) {
    return line.replaceFirst(" =.*", "");
  }

  private static JsonNode at(JsonNode tree, String key) {
    return tree.at("/" + key.replace('.', '/'));
  }

  private static JsonNode parse(String path, String text) {
    try {
      return TOML.readTree(text);
    } catch (JacksonException e) {
      throw new Place(path, 0)
          .refusal(
              "settings-unreadable",
              "this is not valid TOML.",
              "Mend the file. Nothing was changed.");
    }
  }
}
