package org.countersign.core.dependency;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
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

  private record Asked(PackageName name, String range, String file, List<String> locks) {}

  private final Contents contents;
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();
  private final Set<Asked> asked = new LinkedHashSet<>();
  private final Map<String, Map<PackageName, Set<String>>> locks = new HashMap<>();
  private long bytes;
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
    gaps.add(new Gap(reason, path, contents.files().getOrDefault(path, "")));
  }

  void gap(Gap.Reason reason, String path, String subject) {
    if (gaps.add(new Gap(reason, path, shown(subject)))) {
      count();
    }
  }

  void add(Dependency dependency) {
    if (dependencies.add(dependency)) {
      count();
    }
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
    List<Inventory.Settled> settled = new ArrayList<>();
    for (Asked each : asked) {
      Optional<Set<String>> versions =
          each.locks.stream()
              .flatMap(lock -> Stream.ofNullable(locks.get(lock)))
              .findFirst()
              .map(held -> held.get(each.name));
      if (versions.isPresent()) {
        settled.add(new Inventory.Settled(each.name, each.range, each.file, versions.get()));
      } else {
        gaps.add(
            new Gap(Gap.Reason.UNPINNED, each.file, shown(each.name.name() + " " + each.range)));
        dependencies.add(new Dependency(each.name, Dependency.ANY, each.file, true));
      }
    }
    return new Inventory(List.copyOf(dependencies), List.copyOf(gaps), List.copyOf(settled));
  }

  /** Without the user and the query of an address, which may be credentials. */
  static String shown(String subject) {
    String bare =
        Printable.clip(subject.strip(), 2_000)
            .replaceAll("://[^/\\s]*@", "://")
            .replaceAll("\\?[^#\\s]+", "");
    return '"' + Printable.line(Printable.clip(bare, 200)) + '"';
  }

  private void count() {
    if (++entries > MOST_ENTRIES) {
      throw new Malformed();
    }
  }
}
