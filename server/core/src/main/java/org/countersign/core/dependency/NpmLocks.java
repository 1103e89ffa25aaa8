package org.countersign.core.dependency;

import static org.countersign.core.dependency.Documents.text;
import static org.countersign.core.threat.Ecosystem.NPM;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the locks of npm, Yarn and pnpm. */
final class NpmLocks {
  private static final String MODULES = "node_modules/";
  private static final Pattern WEB = Pattern.compile("(https?://[^/?#\\\\]+)(/[^?#]*)(?:#\\w*)?");
  private static final Pattern OLD_PNPM_KEY =
      Pattern.compile("/((?:@[^/]+/)?[^/@]+)/(\\d[^_/]*)(?:_.*)?");

  private NpmLocks() {}

  /** Version 1 has a tree of dependencies, version 3 a list of packages, and version 2 both. */
  static void npm(Manifest file) {
    JsonNode root = Documents.json(file.text());
    root.path("packages")
        .forEachEntry((place, entry) -> {
          int folder = place.lastIndexOf(MODULES);
          if (folder < 0) {
            return;
          }
          String name = entry.path("name").stringValue(place.substring(folder + MODULES.length()));
          if (entry.path("link").booleanValue(false)) {
            local(file, name, text(entry, "resolved"));
          } else {
            locked(file, name, text(entry, "version"), text(entry, "resolved"));
          }
        });
    tree(file, root);
  }

  private static void tree(Manifest file, JsonNode parent) {
    parent
        .path("dependencies")
        .forEachEntry((alias, entry) -> {
          Map.Entry<String, String> real = PackageJson.unaliased(alias, text(entry, "version"));
          String version = real.getValue();
          locked(
              file,
              real.getKey(),
              version,
              version.contains(":") ? version : text(entry, "resolved"));
          tree(file, entry);
        });
  }

  static void yarn(Manifest file) {
    String text = file.text();
    if (text.lines().anyMatch(line -> line.startsWith("__metadata:"))) {
      Documents.yaml(text).forEach(root -> modernYarn(file, root));
    } else {
      classicYarn(file, text);
    }
  }

  private static void modernYarn(Manifest file, JsonNode root) {
    root.forEachEntry((key, entry) -> {
      Map.Entry<String, String> resolution = PackageJson.split(text(entry, "resolution"));
      String name = resolution.getKey();
      String from = resolution.getValue();
      if (from.startsWith("npm:")) {
        String[] bound = from.substring("npm:".length()).split("::__archiveUrl=", 2);
        locked(
            file,
            name,
            bound[0],
            bound.length == 1
                ? ""
                : bound[1]
                    .replaceAll("(?i)%3A", ":")
                    .replaceAll("(?i)%2F", "/")
                    .replace("%40", "@"));
      } else if (from.matches("(?s)(workspace|link|portal|file):.*")) {
        local(file, name, from.replaceFirst("^\\w+:", "").split("::|#", 2)[0]);
      } else if (!key.equals("__metadata") && !from.contains("builtin<compat/")) {
        foreign(file, name, from);
      }
    });
  }

  private static void classicYarn(Manifest file, String text) {
    List<Map<String, String>> entries = new ArrayList<>();
    for (String line :
        text.lines().filter(each -> !each.isBlank() && !each.strip().startsWith("#")).toList()) {
      String bare = line.replace("\"", "").strip();
      if (!line.startsWith(" ") && bare.endsWith(":")) {
        entries.add(
            new HashMap<>(Map.of("", bare.substring(0, bare.length() - 1).split(",", 2)[0])));
      } else if (entries.isEmpty() || !line.startsWith("  ")) {
        throw new Malformed();
      } else if (!line.startsWith("    ")) {
        String[] field = bare.split(":? +", 2);
        if (field.length == 2 && !field[0].isEmpty()) {
          entries.getLast().put(field[0], field[1]);
        }
      }
    }
    for (Map<String, String> entry : entries) {
      Map.Entry<String, String> asked = PackageJson.split(entry.getOrDefault("", ""));
      String spec = asked.getValue();
      locked(
          file,
          PackageJson.unaliased(asked.getKey(), spec).getKey(),
          entry.getOrDefault("version", ""),
          entry.getOrDefault("resolved", spec.matches("(?s)(file|link):.*") ? spec : ""));
    }
  }

  /** Keys are {@code /name/1.0.0_peer} up to version 5, and {@code name@1.0.0(peer)} since. */
  static void pnpm(Manifest file) {
    for (JsonNode root : Documents.yaml(file.text())) {
      root.path("packages")
          .forEachEntry((key, entry) -> {
            Matcher old = OLD_PNPM_KEY.matcher(key);
            Map.Entry<String, String> named =
                old.matches()
                    ? Map.entry(old.group(1), old.group(2))
                    : PackageJson.split(key.replaceFirst("^/", "").split("\\(", 2)[0]);
            String name = entry.path("name").stringValue(named.getKey());
            JsonNode resolution = entry.path("resolution");
            if (resolution.has("directory")) {
              local(file, name, text(resolution, "directory"));
            } else if (resolution.has("repo")) {
              foreign(file, name, text(resolution, "repo") + "#" + text(resolution, "commit"));
            } else if (named.getValue().contains(":") || named.getValue().isEmpty()) {
              foreign(file, name, resolution.path("tarball").stringValue(key));
            } else {
              locked(file, name, named.getValue(), text(resolution, "tarball"));
              if (!name.equals(named.getKey()) || entry.has("version")) {
                locked(
                    file, named.getKey(), entry.path("version").stringValue(named.getValue()), "");
              }
            }
          });
    }
  }

  /** The address is what gets installed, so it must be that of the name and version beside it. */
  private static void locked(Manifest file, String name, String version, String address) {
    if (address.startsWith("file:") || address.startsWith("link:")) {
      local(file, name, address.substring("file:".length()).split("#", 2)[0]);
      return;
    }
    if (!address.isEmpty() && (!address.startsWith("http") || version.contains(":"))) {
      foreign(file, name, address);
      return;
    }
    file.lock(NPM, name, version);
    Matcher web = WEB.matcher(address);
    if (web.matches() && isTarballOf(web.group(2).replaceAll("(?i)%2F", "/"), name, version)) {
      file.registry(web.group(1));
    } else if (!address.isEmpty()) {
      file.source(name + " " + address);
    }
  }

  private static boolean isTarballOf(String path, String name, String version) {
    return Stream.of(name, name.substring(name.indexOf('/') + 1))
        .map(base -> "/%s/-/%s-%s.tgz".formatted(name, base, version))
        // Below a scope, the same ending is another package's.
        .anyMatch(end ->
            path.endsWith(end)
                && !path.substring(0, path.length() - end.length()).matches("(?s).*(@|%40).*"));
  }

  private static void local(Manifest file, String name, String folder) {
    file.holds(NPM, name, folder);
    file.local(name, folder);
  }

  private static void foreign(Manifest file, String name, String address) {
    file.holds(NPM, name, address);
    file.source(name + " " + address);
  }
}
