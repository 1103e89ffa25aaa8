package org.countersign.app.monitoring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.countersign.app.monitoring.Metric.Folder;
import org.countersign.core.Home;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the parts of a home that grow. It follows no link, and skips what goes or is closed to
 * it.
 */
final class DiskUsage extends SimpleFileVisitor<Path> {
  private static final int DEEPEST = 100;

  private final Set<Path> skipped;
  private long bytes;

  private DiskUsage(Set<Path> skipped) {
    this.skipped = skipped;
  }

  static Map<Folder, Long> of(Home home) {
    Path clones = home.cache().resolve("git");
    Path snapshots = home.cache().resolve("snapshots");
    Map<Folder, Long> sizes = new EnumMap<>(Folder.class);
    sizes.put(Folder.CLONES, size(clones));
    sizes.put(Folder.SNAPSHOTS, size(snapshots));
    sizes.put(Folder.OTHER_CACHES, size(home.cache(), clones, snapshots));
    sizes.put(Folder.RUNS, size(home.runs()));
    sizes.put(Folder.STORAGE, size(home.storage()));
    sizes.put(Folder.LOGS, size(home.root().resolve("logs")));
    return sizes;
  }

  private static long size(Path folder, Path... skipped) {
    DiskUsage usage = new DiskUsage(Set.of(skipped));
    try {
      Files.walkFileTree(folder, Set.of(), DEEPEST, usage);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return usage.bytes;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes found) {
    return skipped.contains(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes found) {
    bytes += Math.min(found.size(), Long.MAX_VALUE - bytes);
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) {
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) {
    return FileVisitResult.CONTINUE;
  }
}
