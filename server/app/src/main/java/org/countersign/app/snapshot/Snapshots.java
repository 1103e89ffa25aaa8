package org.countersign.app.snapshot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.app.store.TeamId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.RepositorySpec;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each team's setup snapshots, as {@code snapshots/TEAM/KEY} in the cache. A snapshot gets
 * that name only once it is whole and on disk, and loses it before it is deleted. A cache is to
 * have one instance.
 */
public final class Snapshots {
  private static final System.Logger LOG = System.getLogger(Snapshots.class.getName());

  static final int KEPT_PER_TEAM = 8;

  /** A snapshot that was obtained is still there when its run comes to copy it. */
  static final Duration GRACE = Duration.ofHours(1);

  private static final String SCRATCH = "scratch-";

  /**
   * The folders in which a setup has ended well. They stay the caller's to delete.
   *
   * @param tracked whether the base commit holds a file at this relative path
   * @param seen the paths of the files that it was given, if they are known
   */
  public record Built(
      Path home, Path workspace, Predicate<String> tracked, @Nullable Set<String> seen) {
    public Built(Path home, Path workspace, Predicate<String> tracked) {
      this(home, workspace, tracked, null);
    }
  }

  private final Path root;
  private final Clock clock;

  // Both are guarded by this object's monitor.
  private final Set<Path> building = new HashSet<>();
  private final Map<Path, Integer> inUse = new HashMap<>();

  public Snapshots(Path cache) {
    this(cache, Clock.systemUTC());
  }

  public Snapshots(Path cache, Clock clock) {
    this.root = cache.resolve("snapshots");
    this.clock = clock;
  }

  /** Whether a change to this file of a repository calls for a new setup. */
  public static boolean isLockFile(String path) {
    return LockFiles.includes(path);
  }

  /**
   * Changes with each argument, and when a toolchain's programs are replaced in place.
   *
   * @param lockFileIds each lock file's blob id, by path
   */
  static String key(
      UUID team,
      String repository,
      String setup,
      List<String> toolchain,
      SortedMap<String, String> lockFileIds) {
    List<String> parts = new ArrayList<>(List.of(team.toString(), repository, setup));
    parts.add(Integer.toString(toolchain.size()));
    for (String folder : toolchain) {
      parts.add(folder);
      parts.add(fingerprint(Path.of(folder)));
    }
    return digest(parts, lockFileIds);
  }

  /**
   * The key on this runner. Where it uses images, the image's name stands for the toolchain.
   *
   * @param name the repository's, with whatever else sets this snapshot apart
   * @throws Refusal if the repository's image is not permitted
   */
  public static String key(
      RunnerSettings runner,
      TeamId team,
      String name,
      String setup,
      RepositorySpec repository,
      SortedMap<String, String> lockFileIds) {
    if (runner.runner() == RunnerSettings.Kind.LOCAL) {
      return key(team.team(), name, setup, repository.toolchain(), lockFileIds);
    }
    String image =
        runner.imageFor(new Placement(team.organisation(), team.team(), repository.image()));
    return digest(List.of(team.team().toString(), name, setup, "image", image), lockFileIds);
  }

  private static String digest(List<String> first, SortedMap<String, String> lockFileIds) {
    List<String> parts = new ArrayList<>(first);
    new TreeMap<>(lockFileIds).forEach((path, id) -> parts.addAll(List.of(path, id)));
    StringBuilder text = new StringBuilder();
    parts.forEach(part -> text.append(part.length()).append(':').append(part));
    return Sha256.hex(text.toString());
  }

  /**
   * Returns the snapshot, and builds it if there is none. Callers with the same key wait for one
   * build. If that throws, nothing is kept and the next caller builds.
   */
  public Snapshot obtain(UUID team, String key, Supplier<Built> build) {
    if (!key.matches("[0-9a-f]{64}")) {
      throw new IllegalArgumentException("Not a snapshot's key: " + key);
    }
    Path folder = root.resolve(team.toString()).resolve(key);
    if (claimUnlessThere(folder)) {
      try {
        store(build.get(), folder);
      } finally {
        built(folder);
      }
      prune(root.resolve(team.toString()));
    }
    return new Snapshot(this, folder);
  }

  /** Keeps the folder from being pruned until it is released. */
  synchronized void hold(Path folder) {
    touch(folder);
    inUse.merge(folder, 1, Integer::sum);
  }

  synchronized void release(Path folder) {
    inUse.computeIfPresent(folder, (held, count) -> count == 1 ? null : count - 1);
  }

  private synchronized boolean claimUnlessThere(Path folder) {
    try {
      while (building.contains(folder)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.unavailable(
          "setup-interrupted", "The wait for the repository's setup was cut short.", "Retry.", e);
    }
    return !touch(folder) && building.add(folder);
  }

  private synchronized void built(Path folder) {
    building.remove(folder);
    notifyAll();
  }

  /** Marks it as used now. False if there is no such snapshot. */
  private boolean touch(Path folder) {
    return folder.toFile().setLastModified(clock.millis());
  }

  private void store(Built built, Path folder) {
    Path scratch = scratchBeside(folder);
    hold(scratch);
    try {
      TreeCopy.whole(built.home(), Files.createDirectories(scratch.resolve(Snapshot.HOME)));
      TreeCopy.copy(
          built.workspace(),
          Files.createDirectories(scratch.resolve(Snapshot.WORKSPACE)),
          path -> isGit(path) || built.tracked().test(path),
          Instant.MAX);
      Set<String> seen = built.seen();
      if (seen != null) {
        Files.writeString(scratch.resolve(Snapshot.SEEN), Json.write(seen));
      }
      Files.setLastModifiedTime(scratch, FileTime.from(clock.instant()));
      TreeCopy.flush(scratch);
      Files.move(scratch, folder, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "snapshot-not-stored",
          "The result of the repository's setup could not be stored (" + e + ").",
          "Check the free space in the server's home and what the setup writes, then retry.",
          e);
    } finally {
      discard(scratch);
    }
  }

  private void prune(Path team) {
    try {
      retire(team).forEach(this::discard);
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot prune {0}: {1}", team, e);
    }
  }

  /** Takes old snapshots out of reach. Returns them, held, with what a crash left half made. */
  private synchronized List<Path> retire(Path team) throws IOException {
    List<Path> newestFirst;
    try (Stream<Path> listing = Files.list(team)) {
      Map<Path, Long> used = new HashMap<>();
      listing.forEach(folder -> used.put(folder, folder.toFile().lastModified()));
      newestFirst =
          used.entrySet().stream()
              .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
              .map(Map.Entry::getKey)
              .toList();
    }
    long recent = clock.instant().minus(GRACE).toEpochMilli();
    List<Path> retired = new ArrayList<>();
    int rank = 0;
    for (Path folder : newestFirst) {
      boolean scratch = String.valueOf(folder.getFileName()).startsWith(SCRATCH);
      boolean old = !scratch && ++rank > KEPT_PER_TEAM && folder.toFile().lastModified() < recent;
      if ((scratch || old) && !inUse.containsKey(folder)) {
        retired.add(scratch ? folder : Files.move(folder, scratchBeside(folder)));
      }
    }
    retired.forEach(this::hold);
    return retired;
  }

  private void discard(Path scratch) {
    try {
      Folders.delete(scratch);
    } catch (UncheckedIOException e) {
      LOG.log(System.Logger.Level.WARNING, "{0}: {1}", e.getMessage(), e.getCause());
    } finally {
      release(scratch);
    }
  }

  private static Path scratchBeside(Path folder) {
    return folder.resolveSibling(SCRATCH + UUID.randomUUID());
  }

  private static boolean isGit(String path) {
    return ("/" + path.toLowerCase(Locale.ROOT) + "/").contains("/.git/");
  }

  /** Where the folder really is, and the size and age of what is in its bin. */
  private static String fingerprint(Path toolchain) {
    Path programs =
        Files.isDirectory(toolchain.resolve("bin")) ? toolchain.resolve("bin") : toolchain;
    try (Stream<Path> listing = Files.list(programs)) {
      StringBuilder text = new StringBuilder(toolchain.toRealPath().toString());
      for (Path file :
          Stream.concat(Stream.of(toolchain.resolve("release")), listing.sorted()).toList()) {
        if (Files.isRegularFile(file)) {
          BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
          text.append("\n" + file + " " + found.size() + " " + found.lastModifiedTime());
        }
      }
      return text.toString();
    } catch (IOException e) {
      // The runner refuses such a toolchain, and says why.
      return "";
    }
  }
}
