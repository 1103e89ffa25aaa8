package org.countersign.runner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The private folder from which one sandbox is set up. It is deleted once the sandbox stands, and
 * the files mounted from it live on.
 *
 * <p>Under root, bubblewrap runs as the bot's user, who cannot pass through a folder such as /root.
 * So root first mounts each source here, in a mount namespace of the run's own, and then lays the
 * stage over /run, where that user reaches it.
 */
final class Stage implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Stage.class.getName());
  private static final Path REACHABLE = Path.of("/run");

  private final boolean root;
  private final Path folder;
  private final Path shown;
  private final StringBuilder mounts = new StringBuilder();
  private int entries;

  Stage(boolean root) throws IOException {
    this.root = root;
    folder = Leftovers.newFolder();
    shown = Files.createDirectory(folder.resolve("shown"));
    Files.setPosixFilePermissions(shown, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  static Path parent() {
    return Path.of(System.getProperty("java.io.tmpdir", "/tmp")).toAbsolutePath();
  }

  /** A place for a file that only the server's user reads. */
  Path privateFile(String name) {
    return folder.resolve(name);
  }

  /** The path at which bubblewrap finds a new file with this text. */
  Path text(String text) throws IOException {
    return readable(Files.writeString(next(), text));
  }

  /** The path at which bubblewrap finds a copy of this file. */
  Path copy(Path file) throws IOException {
    return readable(Files.copy(file, next()));
  }

  /** The path at which bubblewrap finds this folder or socket. */
  Path source(Path source) throws IOException {
    Path real = source.toRealPath();
    if (!root) {
      return real;
    }
    Path point = Files.isDirectory(real) ? Files.createDirectory(next()) : Files.createFile(next());
    mounts.append(bind(real, point));
    return seen(point);
  }

  /** Shell commands for root, in the run's own mount namespace. */
  String mountCommands() {
    return mounts + bind(shown, REACHABLE);
  }

  /** Does not throw: by now a sandbox may be running, and its caller has to get it. */
  @Override
  public void close() {
    try {
      Folders.delete(folder);
    } catch (UncheckedIOException e) {
      LOG.log(System.Logger.Level.WARNING, "{0}: {1}", e.getMessage(), e.getCause());
    }
  }

  private Path next() {
    return shown.resolve(Integer.toString(entries++));
  }

  private Path readable(Path file) throws IOException {
    return seen(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--")));
  }

  private Path seen(Path entry) {
    return root ? REACHABLE.resolve(shown.relativize(entry)) : entry;
  }

  private static String bind(Path source, Path target) {
    return "mount -n --rbind " + Shell.quote(source) + " " + Shell.quote(target) + "\n";
  }
}
