package org.countersign.core.dependency;

import static org.countersign.core.dependency.Documents.text;
import static org.countersign.core.threat.Ecosystem.PYPI;

import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the locks of Poetry, uv and Pipenv. */
final class PythonLocks {
  private PythonLocks() {}

  static void poetry(Manifest file) {
    for (JsonNode entry : Documents.toml(file.text()).path("package")) {
      String name = text(entry, "name");
      JsonNode source = entry.path("source");
      String address = text(source, "url");
      file.holds(PYPI, name, text(entry, "version"));
      switch (text(source, "type")) {
        case "", "legacy" -> {
          file.pin(PYPI, name, text(entry, "version"));
          file.registry(address);
        }
        case "directory", "file" -> file.local(name, address);
        default -> file.source(name + " " + address + " " + text(source, "resolved_reference"));
      }
    }
  }

  static void uv(Manifest file) {
    for (JsonNode entry : Documents.toml(file.text()).path("package")) {
      if (locked(file, text(entry, "name"), text(entry, "version"), entry.path("source"))) {
        file.registry(text(entry.path("source"), "registry"));
        // uv installs from these addresses, whatever the registry is.
        String start = PYPI.normalise(text(entry, "name") + "-" + text(entry, "version") + "-");
        Stream.concat(Stream.of(entry.path("sdist")), entry.path("wheels").valueStream())
            .forEach(archive -> archive(file, text(entry, "name"), start, text(archive, "url")));
      }
    }
  }

  private static void archive(Manifest file, String name, String start, String address) {
    String archive =
        PYPI.normalise(address.substring(address.lastIndexOf('/') + 1).replaceAll("(?i)%2B", "+"));
    if (archive.startsWith(start)) {
      file.registry(address.replaceFirst("(?s)^(\\w+://[^/]*)/.*", "$1"));
    } else if (!address.isEmpty()) {
      file.source(name + " " + address);
    }
  }

  static void pipenv(Manifest file) {
    JsonNode root = Documents.json(file.text());
    root.at("/_meta/sources").forEach(index -> file.registry(text(index, "url")));
    root.forEachEntry((category, packages) -> {
      if (!category.equals("_meta")) {
        packages.forEachEntry((name, entry) ->
            locked(file, name, text(entry, "version").replaceFirst("^===?", ""), entry));
      }
    });
  }

  /** Whether it comes from a registry. */
  private static boolean locked(Manifest file, String name, String version, JsonNode source) {
    file.holds(PYPI, name, version);
    if (PythonProjects.elsewhere(file, name, source)) {
      return false;
    }
    file.pin(PYPI, name, version);
    return true;
  }
}
