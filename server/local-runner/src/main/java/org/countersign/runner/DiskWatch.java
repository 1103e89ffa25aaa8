package org.countersign.runner;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Notices a run that fills the disk. Free space is cheap to ask for, but everyone changes it. So it
 * says when to measure the run's folders, and stands in for what cannot be measured.
 */
public final class DiskWatch {
  private static final long ENTRY_BYTES = 4096;
  private static final int MAX_DEPTH = 200;
  private static final long RESERVE_BYTES = 512L << 20;
  private static final long PAUSE_NANOS = Duration.ofSeconds(2).toNanos();

  private final List<Path> folders;
  private final LongSupplier freeSpace;
  private final long freeAtStart;
  private final long sizeAtStart;
  private final long allowed;

  private long freeWhenMeasured;
  private long room;
  private long due;

  public DiskWatch(List<Path> folders, long limit) {
    this(
        folders,
        limit,
        () ->
            folders.stream()
                .mapToLong(folder -> folder.toFile().getUsableSpace())
                .min()
                .orElse(Long.MAX_VALUE));
  }

  DiskWatch(List<Path> folders, long limit, LongSupplier freeSpace) {
    this.folders = folders;
    this.freeSpace = freeSpace;
    freeAtStart = freeSpace.getAsLong();
    sizeAtStart = measure().bytes;
    allowed = Math.min(limit, freeAtStart / 2);
    freeWhenMeasured = freeAtStart;
    room = allowed;
    due = System.nanoTime() + PAUSE_NANOS;
  }

  /** Why the run has to end, if it has. Cheap enough to ask often. */
  public Optional<String> look() {
    long free = freeSpace.getAsLong();
    // A deleted file that is still open is in no folder, and the database needs its room.
    if (free < Math.min(RESERVE_BYTES, freeAtStart / 4)) {
      return Optional.of("The server's disk is nearly full, so the run was ended.");
    }
    boolean worthMeasuring = freeWhenMeasured - free > room || System.nanoTime() - due > 0;
    return worthMeasuring ? lookClosely() : Optional.empty();
  }

  /** The same, by measuring the folders now. */
  public Optional<String> lookClosely() {
    long began = System.nanoTime();
    freeWhenMeasured = freeSpace.getAsLong();
    Measure measure = measure();
    long growth = measure.bytes - sizeAtStart;
    if (measure.partial) {
      growth = Math.max(growth, freeAtStart - freeWhenMeasured);
    }
    room = allowed - Math.max(0, growth);
    long now = System.nanoTime();
    due = now + Math.max(PAUSE_NANOS, 20 * (now - began));
    String why = allowed == freeAtStart / 2 ? ", which is half of what was free." : ".";
    return room < 0
        ? Optional.of("The run wrote more than " + Amounts.bytes(allowed) + " to disk" + why)
        : Optional.empty();
  }

  private Measure measure() {
    Measure measure = new Measure();
    for (Path folder : folders) {
      try {
        Files.walkFileTree(folder, Set.of(), MAX_DEPTH, measure);
      } catch (IOException e) {
        measure.partial = true;
      }
    }
    return measure;
  }

  private static final class Measure extends SimpleFileVisitor<Path> {
    long bytes;
    boolean partial;

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      bytes += ENTRY_BYTES;
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      bytes += Math.max(ENTRY_BYTES, attributes.size());
      // The walk hands a folder over as a file where it goes no deeper.
      partial |= attributes.isDirectory();
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException cause) {
      partial |= !(cause instanceof NoSuchFileException);
      return FileVisitResult.CONTINUE;
    }
  }
}
