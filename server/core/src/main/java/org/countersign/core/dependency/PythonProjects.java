package org.countersign.core.dependency;

import static org.countersign.core.dependency.Documents.text;
import static org.countersign.core.threat.Ecosystem.PYPI;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads {@code pyproject.toml}, with the tables of Poetry, uv and PDM, and {@code Pipfile}. */
final class PythonProjects {
  private static final Set<String> PIPFILE_SETTINGS =
      Set.of("source", "requires", "scripts", "pipenv");

  private PythonProjects() {}

  static void pyproject(Manifest file) {
    JsonNode root = Documents.toml(file.text());
    List<String> locks = file.upwards("uv.lock", "poetry.lock");
    JsonNode uv = root.at("/tool/uv");
    Stream.of(
            Stream.of(
                root.at("/project/dependencies"),
                uv.path("dev-dependencies"),
                uv.path("override-dependencies"),
                uv.path("constraint-dependencies")),
            root.at("/project/optional-dependencies").valueStream(),
            root.path("dependency-groups").valueStream(),
            root.at("/tool/pdm/dev-dependencies").valueStream(),
            root.at("/tool/hatch/envs").valueStream().map(each -> each.path("dependencies")))
        .flatMap(lists -> lists)
        .forEach(list -> listed(file, list, locks));
    // No lock holds what the build itself needs.
    listed(file, root.at("/build-system/requires"), List.of());
    root.at("/project/dynamic")
        .valueStream()
        .map(field -> field.stringValue(""))
        .filter(field -> field.endsWith("dependencies"))
        .forEach(field -> file.unpinned("dynamic " + field));

    JsonNode poetry = root.at("/tool/poetry");
    Stream.concat(
            Stream.of(poetry.path("dependencies"), poetry.path("dev-dependencies")),
            poetry.path("group").valueStream().map(group -> group.path("dependencies")))
        .forEach(table -> tabled(file, table, locks));
    uv.path("sources")
        .forEachEntry((name, source) -> each(source).forEach(one -> elsewhere(file, name, one)));
    Stream.of(poetry.path("source"), uv.path("index"), root.at("/tool/pdm/source"))
        .flatMap(JsonNode::valueStream)
        .forEach(index -> file.registry(text(index, "url")));
    Stream.of("index-url", "extra-index-url", "find-links")
        .flatMap(key -> each(uv.path(key)))
        .forEach(address -> file.registry(address.stringValue("")));
  }

  static void pipfile(Manifest file) {
    JsonNode root = Documents.toml(file.text());
    root.path("source").forEach(index -> file.registry(text(index, "url")));
    root.forEachEntry((category, table) -> {
      if (!PIPFILE_SETTINGS.contains(category)) {
        tabled(file, table, List.of(file.path() + ".lock"));
      }
    });
  }

  private static void listed(Manifest file, JsonNode list, List<String> locks) {
    list.valueStream()
        .filter(JsonNode::isString)
        .forEach(each -> Requirements.one(file, each.stringValue(), locks));
  }

  private static void tabled(Manifest file, JsonNode table, List<String> locks) {
    table.forEachEntry((name, value) -> {
      for (JsonNode one : each(value).toList()) {
        String spec = one.stringValue(text(one, "version")).replace(" ", "");
        if (!name.equals("python") && !elsewhere(file, name, one)) {
          Requirements.specified(
              file, name, Coordinates.isVersion(PYPI, spec) ? "==" + spec : spec, locks);
        }
      }
    });
  }

  /** Whether the table names a source that is no registry, which is then reported. */
  static boolean elsewhere(Manifest file, String name, JsonNode source) {
    for (String key : List.of("git", "url", "file", "hg", "svn", "bzr")) {
      if (source.has(key)) {
        String revision =
            Stream.of("rev", "ref", "tag", "branch")
                .map(each -> text(source, each))
                .collect(Collectors.joining());
        file.source(name + " " + text(source, key) + " " + revision);
        return true;
      }
    }
    for (String key : List.of("path", "directory", "editable", "virtual")) {
      if (source.path(key).isString()) {
        file.local(name, text(source, key));
        return true;
      }
    }
    return false;
  }

  private static Stream<JsonNode> each(JsonNode oneOrMany) {
    return oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany);
  }
}
