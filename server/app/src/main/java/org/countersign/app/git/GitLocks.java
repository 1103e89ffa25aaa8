package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jgit.lib.ObjectId;

/**
 * Takes git's own lock files in a local remote, such that those of a killed push can be told from
 * anybody else's: each holds the pushed commit's id and is listed in a journal. The kernel's lock
 * on the journal, which ends with its process, shows that no other push is alive.
 */
final class GitLocks implements AutoCloseable {
  private static final String JOURNAL = "countersign-push";
  private static final int TRIES = 40;
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final Path common;
  private final OwnedFiles files;
  private final byte[] content;
  private final FileChannel journal;
  private final Set<Path> held = new LinkedHashSet<>();

  GitLocks(Path common, OwnedFiles files, ObjectId commit) throws IOException {
    this.common = common;
    this.files = files;
    this.content = Names.bytes(commit.name() + "\n");
    Path file = common.resolve(JOURNAL);
    if (Disk.stat(file) == null) {
      createExclusively(file, new byte[0]);
    }
    journal = FileChannel.open(file, READ, WRITE, NOFOLLOW_LINKS);
    try {
      journal.lock();
      removeAbandoned();
      journal.truncate(0).write(ByteBuffer.wrap(content));
    } catch (IOException e) {
      journal.close();
      throw e;
    }
  }

  private void removeAbandoned() throws IOException {
    List<String> lines =
        new String(Channels.newInputStream(journal).readNBytes(1 << 16), UTF_8).lines().toList();
    for (String line : lines.stream().skip(1).toList()) {
      Path lock = common.resolve(line).normalize();
      if (lock.startsWith(common)
          && line.endsWith(".lock")
          && LocalRepository.line(lock).equals(lines.getFirst())) {
        files.delete(lock);
      }
    }
  }

  void take(Path file) throws IOException, Obstacle {
    Path lock = lockOf(file);
    journal.write(ByteBuffer.wrap((common.relativize(lock) + "\n").getBytes(UTF_8)));
    journal.force(true);
    for (int tries = 1; !createExclusively(lock, content); tries++) {
      if (tries == TRIES) {
        throw new Obstacle(
            "another git command holds %s. Let it finish, or delete that file if none is running, then retry."
                .formatted(lock));
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    held.add(lock);
  }

  void release(Path file) throws IOException {
    held.remove(lockOf(file));
    files.delete(lockOf(file));
  }

  /** Sets a locked ref to the commit and unlocks it, in one rename. */
  void commit(Path ref) throws IOException {
    held.remove(lockOf(ref));
    files.move(lockOf(ref), ref);
  }

  /** A hard link fails if the name is taken, and never shows the file half written. */
  private boolean createExclusively(Path file, byte[] bytes) throws IOException {
    Path draft = files.draft(file, false, out -> out.write(bytes));
    try {
      try {
        Files.createLink(file, draft);
      } catch (FileSystemException e) {
        // Some file systems have no hard links. A name that is taken fails here too.
        Files.write(file, bytes, CREATE_NEW);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      files.delete(draft);
    }
  }

  private static Path lockOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".lock");
  }

  @Override
  public void close() throws IOException {
    try (journal) {
      for (Path lock : held) {
        files.delete(lock);
      }
    }
  }
}
