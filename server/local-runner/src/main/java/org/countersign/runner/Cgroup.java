package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run's cgroups, as far as the host gives any. */
final class Cgroup {
  private static final System.Logger LOG = System.getLogger(Cgroup.class.getName());

  /** The kernel takes no higher value for pids.max. */
  private static final long MOST_PROCESSES = 4_194_304;

  private final boolean unified;
  private final @Nullable Path memory;
  private final @Nullable Path pids;

  Cgroup(Cgroups parents) {
    String name = Leftovers.newName();
    Path memoryParent = parents.memory();
    Path pidsParent = parents.pids();
    unified = parents.unified();
    memory = memoryParent == null ? null : memoryParent.resolve(name);
    pids = pidsParent == null ? null : pidsParent.resolve(name);
  }

  void create(long memoryBytes, long processes) throws IOException {
    for (Path folder : folders()) {
      Files.createDirectory(folder);
    }
    if (memory != null) {
      String bytes = Long.toString(memoryBytes);
      Files.writeString(memory.resolve(unified ? "memory.max" : "memory.limit_in_bytes"), bytes);
      Path swap = memory.resolve(unified ? "memory.swap.max" : "memory.memsw.limit_in_bytes");
      if (Files.exists(swap)) {
        Files.writeString(swap, unified ? "0" : bytes);
      }
    }
    if (pids != null) {
      Files.writeString(
          pids.resolve("pids.max"), Long.toString(Math.min(processes, MOST_PROCESSES)));
    }
  }

  /** A process with one thread joins by writing 0 to each of these. */
  List<Path> entrances() {
    return folders().stream().map(f -> f.resolve(unified ? "cgroup.procs" : "tasks")).toList();
  }

  boolean holdsMemory() {
    return memory != null;
  }

  boolean holdsProcesses() {
    return pids != null;
  }

  boolean ranOutOfMemory() {
    return counted(memory, unified ? "memory.events" : "memory.oom_control", "oom_kill ");
  }

  boolean ranOutOfProcesses() {
    return counted(pids, "pids.events", "max ");
  }

  void remove() {
    folders().forEach(Cgroup::remove);
  }

  static void remove(Path folder) {
    try {
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "The cgroup {0} stays for now: {1}", folder, e);
    }
  }

  private List<Path> folders() {
    return Stream.of(memory, pids).filter(Objects::nonNull).distinct().toList();
  }

  private static boolean counted(@Nullable Path folder, String file, String event) {
    return folder != null && Proc.number(Proc.text(folder.resolve(file)), event).orElse(0) > 0;
  }
}
