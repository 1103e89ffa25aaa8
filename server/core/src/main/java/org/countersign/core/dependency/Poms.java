package org.countersign.core.dependency;

import static org.countersign.core.threat.Ecosystem.MAVEN;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Works out a commit's Maven projects, as far as the repository itself says. */
final class Poms {
  private static final int MOST_PARENTS = 20;
  private static final int MOST_REPLACEMENTS = 20;
  private static final int LONGEST_VALUE = 1_000;

  /** Projects, profiles and artifacts multiply. */
  private static final int MOST_STEPS = 5_000_000;

  private static final Pattern PROPERTY = Pattern.compile("\\$\\{([^${}]*+)}");

  private final Reading reading;
  private final Map<String, Optional<Pom>> byPath = new HashMap<>();
  private final List<Pom> all = new ArrayList<>();
  private final Map<Pom, List<Pom>> lineages = new HashMap<>();
  private final Set<String> own = new HashSet<>();
  private final Map<String, String> groupsByPath = new HashMap<>();
  private final Set<String> mentioned = new HashSet<>();
  private final Set<List<Object>> reported = new HashSet<>();
  private int steps;

  Poms(Reading reading) {
    this.reading = reading;
  }

  void add(Manifest file) {
    load(file.path());
  }

  void resolve() {
    // Parents and modules with another file name join the list as it is walked.
    for (int i = 0; i < all.size(); i++) {
      Pom pom = all.get(i);
      reading.attempt(
          pom.file.path(),
          () -> {
            pom.modules.forEach(module -> at(pom, module));
            lineages.put(pom, lineage(pom));
          });
    }
    // A parent comes before its children, so that what they inherit is reported in its file.
    List<List<Pom>> projects =
        all.stream()
            .flatMap(pom -> Stream.ofNullable(lineages.get(pom)))
            .sorted(Comparator.comparingInt(List::size))
            .toList();
    projects.forEach(lineage -> attempt(lineage, () -> noteOwn(lineage)));
    projects.forEach(lineage -> attempt(lineage, () -> report(lineage)));
    projects.forEach(lineage -> attempt(lineage, () -> reportOverrides(lineage)));
  }

  private void attempt(List<Pom> lineage, Runnable work) {
    reading.attempt(lineage.getFirst().file.path(), work);
  }

  private Optional<Pom> load(String path) {
    if (byPath.putIfAbsent(path, Optional.empty()) == null) {
      reading.attempt(
          path,
          () -> {
            all.add(new Pom(reading.of(path)));
            byPath.put(path, Optional.of(all.getLast()));
          });
    }
    return byPath.getOrDefault(path, Optional.empty());
  }

  private Optional<Pom> at(Pom from, String relative) {
    return Stream.of("./" + relative, "./" + relative + "/pom.xml")
        .flatMap(path -> from.file.beside(path).stream())
        .filter(reading::has)
        .findFirst()
        .flatMap(this::load);
  }

  /** The project, and then its parents that are in the repository. */
  private List<Pom> lineage(Pom pom) {
    List<Pom> lineage = new ArrayList<>();
    for (Optional<Pom> next = Optional.of(pom); next.isPresent(); next = parentOf(next.get())) {
      if (lineage.size() > MOST_PARENTS) {
        throw new Malformed();
      }
      lineage.add(next.get());
    }
    return lineage;
  }

  private Optional<Pom> parentOf(Pom child) {
    if (!child.parent.has("artifactId")) {
      return Optional.empty();
    }
    String name = child.parentName();
    String version = child.parent.text("version");
    Predicate<Pom> fits =
        pom -> {
          step();
          return !pom.equals(child)
              && name.equals(pom.group + ":" + pom.artifact)
              && (version.isEmpty() || version.equals(pom.version));
        };
    return beside(child).filter(fits).or(() -> all.stream().filter(fits).findFirst());
  }

  /** Where Maven looks for the parent first. */
  private Optional<Pom> beside(Pom child) {
    return at(child, child.parent.has("relativePath") ? child.parent.text("relativePath") : "..");
  }

  private void noteOwn(List<Pom> lineage) {
    Pom pom = lineage.getFirst();
    own.add(filled(pom.group + ":" + pom.artifact + " " + pom.version, lineage, Map.of()));
    groupsByPath.put(pom.file.path(), filled(pom.group, lineage, Map.of()));
  }

  /**
   * Any file can claim a stranger's name, and Maven still takes the registry's release unless it
   * builds both together. So only a project of a related group passes unsaid.
   */
  private void reportOwn(Manifest file, String name) {
    String mine = groupsByPath.getOrDefault(file.path(), "") + ".";
    String theirs = name.split(":", 2)[0] + ".";
    if (!mine.startsWith(theirs) && !theirs.startsWith(mine)) {
      file.source(name);
    }
  }

  /** Any profile may be the active one, so each counts. */
  private void report(List<Pom> lineage) {
    Pom top = lineage.getLast();
    if (top.parent.has("artifactId")) {
      report(
          top.file, top.parentName(), filled(top.parent.text("version"), lineage, Map.of()), true);
    }
    if (lineage.size() > 1 && beside(lineage.getFirst()).filter(lineage.get(1)::equals).isEmpty()) {
      reportOwn(
          lineage.getFirst().file, filled(lineage.getFirst().parentName(), lineage, Map.of()));
    }
    report(lineage, Map.of());
    lineage.forEach(pom -> pom.profiles.forEach(profile -> report(lineage, profile)));
  }

  private void report(List<Pom> lineage, Map<String, String> profile) {
    Manifest file = lineage.getFirst().file;
    UnaryOperator<String> fill = text -> filled(text, lineage, profile);
    Map<String, Set<String>> prescribed = new HashMap<>();
    for (Pom pom : lineage.reversed()) {
      pom.repositories.forEach(address -> file.registry(fill.apply(address)));
      Map<String, Set<String>> here = new HashMap<>();
      for (Pom.Artifact artifact : pom.artifacts) {
        if (!artifact.version().isEmpty()) {
          here.computeIfAbsent(fill.apply(artifact.name()), _ -> new TreeSet<>())
              .add(fill.apply(artifact.version()));
        }
      }
      prescribed.putAll(here);
    }
    for (Pom pom : lineage) {
      for (Pom.Artifact artifact : pom.artifacts) {
        String name = fill.apply(artifact.name());
        if (!artifact.systemPath().isEmpty()) {
          file.source(name + " " + artifact.systemPath());
        } else if (!artifact.version().isEmpty()) {
          report(file, name, fill.apply(artifact.version()), !artifact.managed());
        } else if (!artifact.managed()) {
          prescribed
              .getOrDefault(name, Set.of(""))
              .forEach(version -> report(file, name, version, true));
        }
      }
    }
  }

  private void report(Manifest file, String name, String version, boolean used) {
    step();
    if (own.contains(name + " " + version)) {
      reportOwn(file, name);
      return;
    }
    if (!reported.add(List.of(name, version, used))) {
      return;
    }
    if (version.endsWith("SNAPSHOT") || version.equals("LATEST") || version.equals("RELEASE")) {
      file.range(MAVEN, name, version, List.of());
    } else {
      file.pin(MAVEN, name, version.replaceFirst("^\\[([^,\\]]*)]$", "$1"), used);
    }
  }

  /** A property that nothing here uses may choose a version in a parent that is elsewhere. */
  private void reportOverrides(List<Pom> lineage) {
    Pom pom = lineage.getFirst();
    if (lineage.getLast().parent.has("artifactId")) {
      Stream.concat(Stream.of(pom.properties), pom.profiles.stream())
          .flatMap(properties -> properties.entrySet().stream())
          .filter(each -> each.getKey().toLowerCase(Locale.ROOT).contains("version"))
          .filter(
              each -> !mentioned.contains(each.getKey()) && !each.getKey().equals("java.version"))
          .forEach(each -> pom.file.unpinned(each.getKey() + " " + each.getValue()));
    }
  }

  /** What is unknown, circular or too long stays as it is, and so is no version. */
  private String filled(String text, List<Pom> lineage, Map<String, String> profile) {
    step();
    String now = text;
    for (int i = 0; i < MOST_REPLACEMENTS && now.length() <= LONGEST_VALUE; i++) {
      Matcher property = PROPERTY.matcher(now);
      String value = property.find() ? valueOf(property.group(1), lineage, profile) : null;
      if (value == null || value.length() > LONGEST_VALUE) {
        break;
      }
      step();
      now = now.substring(0, property.start()) + value + now.substring(property.end());
    }
    return Printable.clip(now, LONGEST_VALUE);
  }

  private @Nullable String valueOf(
      String property, List<Pom> lineage, Map<String, String> profile) {
    mentioned.add(property);
    Pom pom = lineage.getFirst();
    return switch (property) {
      case "project.version", "pom.version" -> pom.version;
      case "project.groupId", "pom.groupId" -> pom.group;
      case "project.artifactId", "pom.artifactId" -> pom.artifact;
      case "project.parent.version" -> pom.parent.text("version");
      case "project.parent.groupId" -> pom.parent.text("groupId");
      default ->
          Stream.concat(Stream.of(profile), lineage.stream().map(each -> each.properties))
              .flatMap(properties -> Stream.ofNullable(properties.get(property)))
              .findFirst()
              .orElse(null);
    };
  }

  private void step() {
    if (steps >= MOST_STEPS) {
      throw new Malformed();
    }
    steps++;
  }
}
