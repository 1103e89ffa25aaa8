package org.countersign.core.dependency;

import static org.countersign.core.threat.Ecosystem.PYPI;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads pip's lists, with those that they include, and single requirements (PEP 508). */
final class Requirements {
  private static final int DEEPEST = 20;
  private static final Pattern NAMED =
      Pattern.compile(
          "([A-Za-z0-9][\\w.-]*+)\\s*+(?:\\[[^\\]]*+])?\\s*+([(<>=!~@].*)?", Pattern.DOTALL);
  private static final Pattern OPTION =
      Pattern.compile("(--[\\w-]++|-\\w)[=\\s]*+(.*)", Pattern.DOTALL);

  private final Reading reading;
  private final Set<String> seen = new HashSet<>();

  Requirements(Reading reading) {
    this.reading = reading;
  }

  void read(Manifest file) {
    read(file, 0);
  }

  private void read(Manifest file, int depth) {
    if (depth > DEEPEST) {
      throw new Malformed();
    }
    if (!seen.add(file.path())) {
      return;
    }
    // What pip-compile makes of a list is that list's lock.
    List<String> locks =
        file.path().endsWith(".in") ? List.of(file.path().replaceFirst("in$", "txt")) : List.of();
    StringBuilder joined = new StringBuilder();
    for (String part :
        (file.text() + "\n").split("[\\n\\x0b\\f\\x1c-\\x1e\\x85\\u2028\\u2029]", -1)) {
      // A comment is not continued, whatever it ends with.
      boolean comment = part.strip().startsWith("#");
      if (part.endsWith("\\") && !comment) {
        joined.append(part, 0, part.length() - 1);
        continue;
      }
      String line = joined.append(comment ? "" : part).toString().split("\\s#", 2)[0].strip();
      joined.setLength(0);
      Matcher option = OPTION.matcher(line);
      if (option.matches()) {
        option(file, option.group(1), option.group(2), depth);
      } else if (!line.isEmpty()) {
        one(file, line.split("\\s--", 2)[0], locks);
      }
    }
  }

  private void option(Manifest file, String option, String value, int depth) {
    switch (option) {
      case "-r", "--requirement", "-c", "--constraint" ->
          file.beside(value)
              .ifPresentOrElse(
                  path -> reading.attempt(path, () -> read(reading.of(path), depth + 1)),
                  () -> file.source(option + " " + value));
      case "-e", "--editable" -> file.local(option, value);
      case "-i", "--index-url", "--extra-index-url", "-f", "--find-links", "--trusted-host" ->
          file.registry(value);
      case "--pre",
          "--require-hashes",
          "--prefer-binary",
          "--only-binary",
          "--no-binary",
          "--no-index" -> {
        // These name no package, but a further option on the line may.
        if (value.startsWith("-") || value.contains(" -")) {
          file.unpinned(option + " " + value);
        }
      }
      default -> file.unpinned(option + " " + value);
    }
  }

  static void one(Manifest file, String requirement, List<String> locks) {
    String bare = requirement.split(";", 2)[0].strip();
    Matcher named = NAMED.matcher(bare);
    if (!named.matches() || bare.matches("(?i)[\\w.-]+\\.(whl|zip|gz|tgz|bz2|tar)")) {
      if (bare.startsWith(".")) {
        file.local("", bare);
      } else {
        file.source(bare);
      }
      return;
    }
    String spec = Objects.requireNonNullElse(named.group(2), "");
    if (spec.startsWith("@")) {
      file.source(bare);
    } else {
      specified(file, named.group(1), spec.replaceAll("[\\s()]", ""), locks);
    }
  }

  static void specified(Manifest file, String name, String spec, List<String> locks) {
    Stream.of(spec.split(",", -1))
        .filter(clause -> clause.startsWith("=="))
        .map(clause -> clause.replaceFirst("^===?", ""))
        .filter(version -> Coordinates.isVersion(PYPI, version))
        .findFirst()
        .ifPresentOrElse(
            version -> file.lock(PYPI, name, version), () -> file.range(PYPI, name, spec, locks));
  }
}
