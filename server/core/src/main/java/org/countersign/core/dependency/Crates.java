package org.countersign.core.dependency;

import static org.countersign.core.dependency.Documents.text;
import static org.countersign.core.threat.Ecosystem.CARGO;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads {@code Cargo.toml} and {@code Cargo.lock}. */
final class Crates {
  private static final List<String> TABLES =
      List.of(
          "dependencies",
          "dev-dependencies",
          "dev_dependencies",
          "build-dependencies",
          "build_dependencies");

  private Crates() {}

  static void manifest(Manifest file) {
    JsonNode root = Documents.toml(file.text());
    List<String> locks = file.upwards("Cargo.lock");
    Stream<JsonNode> own =
        Stream.concat(Stream.of(root, root.path("workspace")), root.path("target").valueStream())
            .flatMap(section -> TABLES.stream().map(section::path));
    Stream.of(own, root.path("patch").valueStream(), Stream.of(root.path("replace")))
        .flatMap(tables -> tables)
        .forEach(table ->
            table.forEachEntry((name, entry) ->
                wanted(file, entry.path("package").stringValue(name), entry, locks)));
  }

  /** A bare version is a range here: only {@code =} pins. */
  private static void wanted(Manifest file, String name, JsonNode entry, List<String> locks) {
    String spec = entry.stringValue(text(entry, "version")).replace(" ", "");
    file.registry(text(entry, "registry") + text(entry, "registry-index"));
    if (entry.has("git")) {
      file.source(
          name
              + " "
              + text(entry, "git")
              + " "
              + text(entry, "rev")
              + text(entry, "tag")
              + text(entry, "branch"));
    } else if (entry.has("path")) {
      file.local(name, text(entry, "path"));
    } else if (spec.startsWith("=") && Coordinates.isVersion(CARGO, spec.substring(1))) {
      file.pin(CARGO, name, spec.substring(1));
    } else if (!entry.path("workspace").booleanValue(false)) {
      file.range(CARGO, name, spec, locks);
    }
  }

  static void lock(Manifest file) {
    for (JsonNode entry : Documents.toml(file.text()).path("package")) {
      String name = text(entry, "name");
      String source = text(entry, "source");
      if (source.startsWith("registry+") || source.startsWith("sparse+")) {
        file.lock(CARGO, name, text(entry, "version"));
        file.registry(source.substring(source.indexOf('+') + 1));
      } else if (!source.isEmpty()) {
        file.holds(CARGO, name, source);
        file.source(name + " " + source);
      }
    }
  }
}
