package org.countersign.runner;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where this server may make cgroups for its runs.
 *
 * @param unified whether they are of version 2
 * @param memory the parent of each run's memory cgroup, if there can be one
 * @param pids likewise for processes; in version 2 the same folder
 * @param hierarchies the mount points above those parents
 */
record Cgroups(
    boolean unified, @Nullable Path memory, @Nullable Path pids, List<Path> hierarchies) {
  static final Cgroups NONE = new Cgroups(false, null, null, List.of());

  private record Membership(Path hierarchy, Path own) {}

  /**
   * @param process the server's folder in /proc
   */
  static Cgroups find(Path process) {
    List<String> memberships = Proc.text(process.resolve("cgroup")).lines().toList();
    List<String> mounts = Proc.text(process.resolve("mountinfo")).lines().toList();
    Membership unified = membership("", memberships, mounts).orElse(null);
    if (unified != null) {
      // A cgroup that holds processes cannot limit children, so the parent is often further up.
      for (Path parent = unified.own();
          parent != null && parent.startsWith(unified.hierarchy());
          parent = parent.getParent()) {
        if (delegates(parent)) {
          return new Cgroups(true, parent, parent, List.of(unified.hierarchy()));
        }
      }
    }
    Optional<Membership> memory = membership("memory", memberships, mounts).filter(Cgroups::mine);
    Optional<Membership> pids = membership("pids", memberships, mounts).filter(Cgroups::mine);
    List<Path> hierarchies = new ArrayList<>();
    memory.ifPresent(found -> hierarchies.add(found.hierarchy()));
    pids.ifPresent(found -> hierarchies.add(found.hierarchy()));
    return new Cgroups(
        false,
        memory.map(Membership::own).orElse(null),
        pids.map(Membership::own).orElse(null),
        List.copyOf(hierarchies));
  }

  /** Removes the empty cgroups of servers that are gone, wherever those ran. */
  void sweep() {
    hierarchies.forEach(Cgroups::sweep);
  }

  private static void sweep(Path folder) {
    try (DirectoryStream<Path> children =
        Files.newDirectoryStream(
            folder, child -> Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS))) {
      for (Path child : children) {
        if (Leftovers.isAbandoned(child)) {
          Cgroup.remove(child);
        } else {
          sweep(child);
        }
      }
    } catch (IOException e) {
      // Gone meanwhile, or somebody else's.
    }
  }

  private static boolean mine(Membership membership) {
    return Files.isWritable(membership.own());
  }

  private static boolean delegates(Path cgroup) {
    if (!Files.isWritable(cgroup)
        || !Files.isWritable(cgroup.resolve("cgroup.procs"))
        || !namesBothControllers(cgroup.resolve("cgroup.controllers"))) {
      return false;
    }
    Path handedDown = cgroup.resolve("cgroup.subtree_control");
    if (namesBothControllers(handedDown)) {
      return true;
    }
    if (!Proc.text(cgroup.resolve("cgroup.procs")).isEmpty()) {
      return false;
    }
    try {
      Files.writeString(handedDown, "+memory +pids");
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean namesBothControllers(Path file) {
    return List.of(Proc.text(file).split(" ")).containsAll(List.of("memory", "pids"));
  }

  /** The empty controller stands for version 2, as it does in /proc/self/cgroup. */
  private static Optional<Membership> membership(
      String controller, List<String> memberships, List<String> mounts) {
    Path own =
        memberships.stream()
            .map(line -> line.split(":", 3))
            .filter(parts -> parts.length == 3 && lists(parts[1], controller))
            .map(parts -> Path.of(parts[2]))
            .findFirst()
            .orElse(null);
    if (own == null) {
      return Optional.empty();
    }
    for (String mount : mounts) {
      List<String> fields = List.of(mount.split(" "));
      String type = fields.get(fields.indexOf("-") + 1);
      boolean wanted =
          controller.isEmpty()
              ? type.equals("cgroup2")
              : type.equals("cgroup") && lists(fields.getLast(), controller);
      if (wanted && own.startsWith(fields.get(3))) {
        Path hierarchy = Path.of(fields.get(4));
        Path below = Path.of(fields.get(3)).relativize(own);
        return Optional.of(new Membership(hierarchy, hierarchy.resolve(below)));
      }
    }
    return Optional.empty();
  }

  private static boolean lists(String commaSeparated, String word) {
    return List.of(commaSeparated.split(",", -1)).contains(word);
  }
}
