package org.countersign.core.dependency;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.TextFile;
import org.countersign.core.threat.PackageName;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.core.JacksonException;

/** Gathers what the readers find in one commit, within limits. */
final class Reading {
  static final int LARGEST_FILE = 16 << 20;
  private static final long MOST_BYTES = 128L << 20;
  private static final int MOST_FILES = 5_000;
  private static final int MOST_ENTRIES = 200_000;

  /** Each version of a package is held against each of its advisories. */
  private static final int MOST_VERSIONS = 250;

  private record Asked(PackageName name, String range, String file, List<String> locks) {}

  private final Contents contents;
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();
  private final Set<Asked> asked = new LinkedHashSet<>();
  private final Map<String, Map<PackageName, Set<String>>> locks = new HashMap<>();
  private final Map<PackageName, Set<String>> versions = new HashMap<>();
  private final Set<List<Object>> own = new HashSet<>();
  private final Set<Asked> exact = new LinkedHashSet<>();
  private long bytes;
  private long said;
  private int files;
  private int entries;

  Reading(Contents contents) {
    this.contents = contents;
  }

  Manifest of(String path) {
    return new Manifest(path, this);
  }

  boolean has(String path) {
    return contents.files().containsKey(path);
  }

  /** What the reader found before it failed is kept. A fault of the server's is no gap. */
  void attempt(String path, Runnable reader) {
    try {
      reader.run();
    } catch (Malformed | JacksonException | YamlEngineException _) {
      whole(Gap.Reason.UNREADABLE, path);
    } catch (Refusal refusal) {
      if (refusal.kind() == Refusal.Kind.UNAVAILABLE) {
        throw refusal;
      }
      whole(Gap.Reason.UNREADABLE, path);
    }
  }

  String text(String path) {
    if (++files > MOST_FILES || bytes > MOST_BYTES) {
      throw new Malformed();
    }
    byte[] read = contents.read(path, LARGEST_FILE).orElseThrow(Malformed::new);
    bytes += read.length;
    return TextFile.decode(read, path);
  }

  void whole(Gap.Reason reason, String path) {
    String id = contents.files().getOrDefault(path, "");
    gaps.add(new Gap(reason, path, id, id));
  }

  void gap(Gap.Reason reason, String path, String subject) {
    // A long name may be repeated for each of many short entries.
    said += subject.length();
    if (said > 2L * LARGEST_FILE) {
      throw new Malformed();
    }
    if (gaps.add(Gap.about(reason, path, subject))) {
      count();
    }
  }

  void add(Dependency dependency) {
    Set<String> known = versions.computeIfAbsent(dependency.name(), _ -> new HashSet<>());
    if (known.size() == MOST_VERSIONS && !known.contains(dependency.version())) {
      throw new Malformed();
    }
    known.add(dependency.version());
    if (dependencies.add(dependency)) {
      count();
    }
  }

  /** The repository builds this version itself. */
  void provide(PackageName name, String version) {
    own.add(List.of(name, version));
  }

  /** Turns a pinned version into a range for the locks to settle, if the repository builds it. */
  void askIfOwn(PackageName name, String version, String file, List<String> nearestFirst) {
    count();
    exact.add(new Asked(name, version, file, nearestFirst));
  }

  void lock(String lock, PackageName name, String version) {
    count();
    locks
        .computeIfAbsent(lock, _ -> new HashMap<>())
        .computeIfAbsent(name, _ -> new TreeSet<>())
        .add(version);
  }

  void ask(PackageName name, String range, String file, List<String> nearestFirst) {
    count();
    asked.add(new Asked(name, range, file, nearestFirst));
  }

  Inventory inventory() {
    for (Asked each : exact) {
      if (own.contains(List.of(each.name, each.range))) {
        dependencies.remove(new Dependency(each.name, each.range, each.file, true));
        asked.add(each);
      }
    }
    List<Inventory.Settled> settled = new ArrayList<>();
    for (Asked each : asked) {
      Optional<Set<String>> locked =
          each.locks.stream()
              .flatMap(lock -> Stream.ofNullable(locks.get(lock)))
              .findFirst()
              .map(held -> held.get(each.name));
      if (locked.isPresent()) {
        settled.add(new Inventory.Settled(each.name, each.range, each.file, locked.get()));
      } else {
        gaps.add(Gap.about(Gap.Reason.UNPINNED, each.file, each.name.name() + " " + each.range));
        dependencies.add(new Dependency(each.name, Dependency.ANY, each.file, true));
      }
    }
    return new Inventory(List.copyOf(dependencies), List.copyOf(gaps), List.copyOf(settled));
  }

  private void count() {
    if (++entries > MOST_ENTRIES) {
      throw new Malformed();
    }
  }
}
