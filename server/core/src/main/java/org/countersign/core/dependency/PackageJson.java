package org.countersign.core.dependency;

import static org.countersign.core.threat.Ecosystem.NPM;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads {@code package.json}. */
final class PackageJson {
  private static final List<String> SECTIONS =
      List.of("dependencies", "devDependencies", "optionalDependencies", "peerDependencies");

  private PackageJson() {}

  static void read(Manifest file) {
    JsonNode root = Documents.json(file.text());
    List<String> locks =
        file.upwards("npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock");
    file.provides(NPM, Documents.text(root, "name"), Documents.text(root, "version"));
    for (String section : SECTIONS) {
      root.path(section)
          .forEachEntry((name, spec) -> wanted(file, name, spec.stringValue(""), locks));
    }
    Stream.of(root.path("overrides"), root.path("resolutions"), root.path("pnpm").path("overrides"))
        .forEach(forced -> forced(file, forced, "", locks));
  }

  /** Splits {@code name@rest}, where a scope begins with the same sign. */
  static Map.Entry<String, String> split(String descriptor) {
    int at = descriptor.indexOf('@', 1);
    return at < 0
        ? Map.entry(descriptor, "")
        : Map.entry(descriptor.substring(0, at), descriptor.substring(at + 1));
  }

  /** What an alias such as {@code npm:real@^1} stands for. */
  static Map.Entry<String, String> unaliased(String name, String spec) {
    if (!spec.startsWith("npm:")) {
      return Map.entry(name, spec);
    }
    String target = spec.substring("npm:".length());
    boolean bareRange = target.indexOf('@', 1) < 0 && target.matches("(?s)[\\d^~<>=*].*");
    return bareRange ? Map.entry(name, target) : split(target);
  }

  private static void wanted(Manifest file, String alias, String written, List<String> locks) {
    Map.Entry<String, String> real = unaliased(alias, written.strip());
    String name = real.getKey();
    String spec = real.getValue();
    String exact = spec.replaceFirst("^=? *v?", "");
    if (spec.matches("(?s)(file:|link:|portal:|\\.).*")) {
      file.local(name, spec.replaceFirst("^\\w+:", ""));
    } else if (Coordinates.isVersion(NPM, exact)) {
      file.pinUnlessOwn(NPM, name, exact, locks);
    } else if (spec.startsWith("catalog:") || !(spec.contains(":") || spec.contains("/"))) {
      file.range(NPM, name, spec, locks);
    } else if (!spec.startsWith("workspace:")) {
      file.source(name + " " + spec);
    }
  }

  /** A key may name the way to its package: {@code a/b}, {@code a>b}, or objects within objects. */
  private static void forced(Manifest file, JsonNode overrides, String outer, List<String> locks) {
    overrides.forEachEntry((key, value) -> {
      String name = key.equals(".") ? outer : lastOf(key);
      if (value.isObject()) {
        forced(file, value, name, locks);
      } else if (!value.stringValue("").startsWith("$") && !value.stringValue("").equals("-")) {
        wanted(file, name, value.stringValue(""), locks);
      }
    });
  }

  private static String lastOf(String way) {
    String[] names = way.split("/|(?<=\\w)>(?=[@a-z])", -1);
    int last = names.length - 1;
    boolean scoped = last > 0 && names[last - 1].startsWith("@");
    return split(scoped ? names[last - 1] + "/" + names[last] : names[last]).getKey();
  }
}
