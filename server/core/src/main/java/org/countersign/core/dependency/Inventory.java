package org.countersign.core.dependency;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.threat.PackageName;

/**
 * What one commit depends on.
 *
 * @param ranges those that a lock has settled
 */
public record Inventory(List<Dependency> dependencies, List<Gap> gaps, List<Settled> ranges) {
  /** A range, and the versions that the nearest lock holds of its package. */
  public record Settled(PackageName name, String range, String file, Set<String> versions) {}

  /** Never refuses for what a file holds: what cannot be read is a gap. */
  public static Inventory of(Contents contents) {
    Reading reading = new Reading(contents);
    Poms poms = new Poms(reading);
    Requirements lists = new Requirements(reading);
    for (String path : contents.files().keySet()) {
      if (Manifests.includes(path)) {
        reading.attempt(path, () -> read(reading.of(path), poms, lists));
      }
    }
    poms.resolve();
    return reading.inventory();
  }

  private static void read(Manifest file, Poms poms, Requirements lists) {
    if (("/" + file.path()).contains("/node_modules/")) {
      file.unsupported();
      return;
    }
    switch (file.name()) {
      case "pom.xml" -> poms.add(file);
      case "package.json" -> PackageJson.read(file);
      case "package-lock.json", "npm-shrinkwrap.json" -> NpmLocks.npm(file);
      case "yarn.lock" -> NpmLocks.yarn(file);
      case "pnpm-lock.yaml" -> NpmLocks.pnpm(file);
      case "pyproject.toml" -> PythonProjects.pyproject(file);
      case "Pipfile" -> PythonProjects.pipfile(file);
      case "poetry.lock" -> PythonLocks.poetry(file);
      case "uv.lock" -> PythonLocks.uv(file);
      case "Pipfile.lock" -> PythonLocks.pipenv(file);
      case "go.mod" -> GoMod.read(file);
      case "go.sum", "go.work.sum" -> {
        // Hashes, which choose no version.
      }
      case "Cargo.toml" -> Crates.manifest(file);
      case "Cargo.lock" -> Crates.lock(file);
      default -> {
        if (Manifests.isPipList(file.path())) {
          lists.read(file);
        } else {
          file.unsupported();
        }
      }
    }
  }

  /** The gaps that are the repository's own, since a registry is one only when it is new. */
  public List<Gap> lastingGaps() {
    return gaps.stream()
        .filter(gap -> gap.reason() != Gap.Reason.REGISTRY)
        .sorted(Comparator.comparing(Gap::reason))
        .toList();
  }

  /** What this has and the base has not, in any file. Each version comes once. */
  public Inventory since(Inventory base) {
    Set<List<Object>> known = new HashSet<>();
    for (Dependency old : base.dependencies) {
      known.add(List.of(old.name(), old.version(), false));
      known.add(List.of(old.name(), old.version(), old.used()));
    }
    Set<List<Object>> listed = new HashSet<>();
    List<Dependency> added =
        dependencies.stream()
            .filter(each -> !known.contains(List.of(each.name(), each.version(), each.used())))
            .filter(each -> listed.add(List.of(each.name(), each.version())))
            .toList();
    Set<List<Object>> said = new HashSet<>();
    base.gaps.forEach(gap -> said.add(identity(gap)));
    List<Gap> opened =
        Stream.concat(gaps.stream(), behind(base))
            .filter(gap -> said.add(identity(gap)))
            .sorted(Comparator.comparing(Gap::reason))
            .toList();
    return new Inventory(added, opened, List.of());
  }

  /** An empty file has one id under every name, so a whole file's gap goes by both. */
  private static List<Object> identity(Gap gap) {
    boolean whole = gap.reason() == Gap.Reason.UNREADABLE || gap.reason() == Gap.Reason.UNSUPPORTED;
    return List.of(gap.reason(), gap.digest(), whole ? gap.file() : "");
  }

  /** A range that moved without its lock may be settled anew by the next install. */
  private Stream<Gap> behind(Inventory base) {
    Set<List<Object>> asked = new HashSet<>();
    Set<List<Object>> locked = new HashSet<>();
    Set<List<Object>> held = new HashSet<>();
    Set<List<Object>> anywhere = new HashSet<>();
    base.dependencies.forEach(old -> held.add(List.of(old.name(), old.version())));
    for (Settled old : base.ranges) {
      anywhere.add(List.of(old.name, old.range));
      asked.add(List.of(old.name, old.file, old.range));
      locked.add(List.of(old.name, old.file, old.versions));
    }
    return ranges.stream()
        .filter(each -> !asked.contains(List.of(each.name, each.file, each.range)))
        .filter(each ->
            locked.contains(List.of(each.name, each.file, each.versions))
                // The first range for a package that others had brought in.
                || (!anywhere.contains(List.of(each.name, each.range))
                    && each.versions.stream()
                        .allMatch(one -> held.contains(List.of(each.name, one)))))
        .map(each ->
            Gap.about(Gap.Reason.LOCK_BEHIND, each.file, each.name.name() + " " + each.range));
  }
}
