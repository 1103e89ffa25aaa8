package org.countersign.images;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.core.Home;

/** Keeps the slow parts of images between builds. One build at a time has it open. */
final class Cache implements AutoCloseable {
  /** Every change of the code leaves a layer behind. */
  private static final long MOST_LAYER_BYTES = 2L << 30;

  private static final int KEPT_VERSIONS = 4;

  private final Path root;
  private final FileChannel lock;
  private final Map<String, Object> parts = new ConcurrentHashMap<>();

  /** Fills an empty folder. */
  interface Maker {
    void make(Path folder) throws IOException;
  }

  Cache(Path root, Consumer<String> progress) throws IOException {
    this.root = Files.createDirectories(root).toAbsolutePath();
    lock =
        FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      progress.accept("Waiting for another build that is busy with " + root);
      lock.lock();
    }
    delete(root.resolve("scratch"));
    if (size(layers()) > MOST_LAYER_BYTES) {
      delete(layers());
    }
  }

  /** The folder made for these inputs. It appears whole or not at all. */
  Path part(String name, Fingerprint inputs, Maker maker) throws IOException {
    Path versions = root.resolve(name);
    Path folder = versions.resolve(inputs.hex());
    synchronized (parts.computeIfAbsent(name, _ -> new Object())) {
      if (!Files.isDirectory(folder)) {
        Path made = scratch();
        maker.make(made);
        dropOldest(Files.createDirectories(versions));
        Files.move(made, folder, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return folder;
  }

  boolean has(String name, Fingerprint inputs) {
    return Files.isDirectory(root.resolve(name).resolve(inputs.hex()));
  }

  Path scratch() throws IOException {
    return Files.createTempDirectory(Files.createDirectories(root.resolve("scratch")), "");
  }

  Path layers() {
    return root.resolve("layers");
  }

  /** Where the harness installer works. */
  Home home() {
    return new Home(root);
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      delete(root.resolve("scratch"));
    }
  }

  private static void dropOldest(Path versions) throws IOException {
    try (Stream<Path> folders = Files.list(versions)) {
      for (Path old :
          folders
              .sorted(Comparator.comparingLong(folder -> -folder.toFile().lastModified()))
              .skip(KEPT_VERSIONS - 1)
              .toList()) {
        delete(old);
      }
    }
  }

  private static long size(Path folder) throws IOException {
    return below(folder).stream().mapToLong(path -> path.toFile().length()).sum();
  }

  private static void delete(Path folder) throws IOException {
    for (Path path : below(folder).reversed()) {
      Files.delete(path);
    }
  }

  private static List<Path> below(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    }
  }
}
