package org.countersign.core.dependency;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;

/** One file that is being read, and what its reader may say of it. */
record Manifest(String path, Reading reading) {
  private static final int DEEPEST_WORKSPACE = 16;

  String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  String text() {
    return reading.text(path);
  }

  void pin(Ecosystem ecosystem, String name, String version) {
    pin(ecosystem, name, version, true);
  }

  void pin(Ecosystem ecosystem, String name, String version, boolean used) {
    if (Coordinates.isName(ecosystem, name) && Coordinates.isVersion(ecosystem, version)) {
      reading.add(new Dependency(new PackageName(ecosystem, name), version, path, used));
    } else {
      range(ecosystem, name, version, List.of());
    }
  }

  void provides(Ecosystem ecosystem, String name, String version) {
    reading.provide(new PackageName(ecosystem, name), version);
  }

  /** A workspace's packages name each other by versions that no registry need have. */
  void pinUnlessOwn(Ecosystem ecosystem, String name, String version, List<String> locks) {
    pin(ecosystem, name, version);
    if (Coordinates.isName(ecosystem, name)) {
      reading.askIfOwn(new PackageName(ecosystem, name), version, path, locks);
    }
  }

  /** Pins the version, and settles the ranges that this file is the lock of. */
  void lock(Ecosystem ecosystem, String name, String version) {
    pin(ecosystem, name, version);
    holds(ecosystem, name, version);
  }

  /** Settles those ranges by something that is not a registry's. */
  void holds(Ecosystem ecosystem, String name, String version) {
    reading.lock(path, new PackageName(ecosystem, name), version);
  }

  /** The first of the locks that exists decides. */
  void range(Ecosystem ecosystem, String name, String range, List<String> locks) {
    if (Coordinates.isName(ecosystem, name)) {
      reading.ask(new PackageName(ecosystem, name), range, path, locks);
    } else {
      unpinned(name + " " + range);
    }
  }

  /** The paths that files of these names have in this folder and those above, the nearest first. */
  List<String> upwards(String... names) {
    List<String> found = new ArrayList<>();
    int end = path.length();
    for (int up = 0; end >= 0 && up < DEEPEST_WORKSPACE; up++) {
      end = path.lastIndexOf('/', end - 1);
      String folder = path.substring(0, end + 1);
      Stream.of(names).map(name -> folder + name).filter(reading::has).forEach(found::add);
    }
    return found;
  }

  void unpinned(String what) {
    reading.gap(Gap.Reason.UNPINNED, path, what);
  }

  void source(String what) {
    reading.gap(Gap.Reason.SOURCE, path, what);
  }

  /** A folder of the repository is its own code. An archive, or anything outside, is not. */
  void local(String name, String relative) {
    if (beside(relative).isEmpty() || relative.matches("(?is).*\\.(tgz|gz|bz2|xz|tar|zip|whl)")) {
      source(name + " " + relative);
    }
  }

  void registry(String address) {
    if (!address.isEmpty()) {
      reading.gap(Gap.Reason.REGISTRY, path, address);
    }
  }

  void unsupported() {
    reading.whole(Gap.Reason.UNSUPPORTED, path);
  }

  /** Where a path leads from this file's folder. Empty if that is outside the repository. */
  Optional<String> beside(String relative) {
    if (relative.startsWith("/") || relative.startsWith("~") || relative.contains(":")) {
      return Optional.empty();
    }
    Deque<String> names = new ArrayDeque<>(List.of(path.split("/", -1)));
    names.removeLast();
    for (String name : relative.split("[/\\\\]", -1)) {
      if (name.equals("..")) {
        if (names.pollLast() == null) {
          return Optional.empty();
        }
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return Optional.of(String.join("/", names));
  }
}
