package org.countersign.gateway;

import static java.lang.System.Logger.Level.DEBUG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The folder of one gateway's sockets. Only the server's user can enter it, which is all that keeps
 * other local users from a run's provider. A lock inside shows that its server is alive.
 */
final class SocketFolder implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SocketFolder.class.getName());
  private static final String PREFIX = "countersign-gateway-";
  private static final String LOCK = "lock";

  /** A socket's whole path may have 107 bytes. */
  private static final int LONGEST_PARENT = 50;

  /** Closing any channel to a file drops this process's lock on it, so these are never probed. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path parent;
  private @Nullable Held held;
  private long sockets;

  private record Held(Path folder, FileChannel lock) {}

  SocketFolder(Path temporaryFolder) {
    Path absolute = temporaryFolder.toAbsolutePath();
    parent =
        absolute.toString().getBytes(UTF_8).length > LONGEST_PARENT ? Path.of("/tmp") : absolute;
  }

  Path newSocketPath() throws IOException {
    // Cleaners of the temporary folder remove what has been idle for days.
    if (held == null || !Files.exists(held.folder().resolve(LOCK))) {
      close();
      held = create();
      sweep(held.folder());
    }
    sockets++;
    return held.folder().resolve(Long.toString(sockets, 36) + ".sock");
  }

  private Held create() throws IOException {
    Path folder =
        Files.createTempDirectory(
            parent,
            PREFIX,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    HELD_HERE.add(folder);
    // The lock gets its name once it is held, so that another server never finds it free.
    Path unnamed = folder.resolve(LOCK + ".new");
    FileChannel lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
    lock.lock();
    Files.move(unnamed, folder.resolve(LOCK));
    return new Held(folder, lock);
  }

  private void sweep(Path own) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (!HELD_HERE.contains(folder)) {
          deleteIfAbandoned(folder, own);
        }
      }
    }
  }

  private static void deleteIfAbandoned(Path folder, Path own) {
    try {
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return;
      }
      try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
        if (lock.tryLock() != null) {
          delete(folder);
        }
      }
    } catch (IOException | OverlappingFileLockException e) {
      LOG.log(DEBUG, "Left " + folder + " in place", e);
    }
  }

  private static void delete(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
    }
    Files.delete(folder);
  }

  @Override
  public void close() {
    if (held == null) {
      return;
    }
    try (FileChannel _ = held.lock()) {
      delete(held.folder());
    } catch (IOException e) {
      LOG.log(DEBUG, "Left " + held.folder() + " in place", e);
    }
    HELD_HERE.remove(held.folder());
    held = null;
  }
}
