package org.countersign.app.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.core.ledger.CheckpointStore;

/** Checkpoints in a folder. The caller keeps its own threads from writing one team's at once. */
record CheckpointFiles(Path folder) implements CheckpointStore {
  /** A disk writes this much whole or not at all. PostgreSQL's control file relies on the same. */
  private static final int SECTOR = 512;

  private static final int LARGEST = 4096;

  Path file(UUID team) {
    return folder.resolve(team.toString());
  }

  @Override
  public String place(UUID team) {
    return file(team).toString();
  }

  @Override
  public Optional<String> read(UUID team) throws IOException {
    // A read may catch a write half-way, and two in a row do not catch the same half.
    Optional<String> text = readOnce(team);
    for (Optional<String> again = readOnce(team); !again.equals(text); again = readOnce(team)) {
      text = again;
    }
    return text;
  }

  @Override
  public Optional<String> recent(UUID team, String expected) throws IOException {
    Optional<String> text = readOnce(team);
    return text.filter(expected::equals).isPresent() ? text : read(team);
  }

  @Override
  public void replace(UUID team, String note, Predicate<String> isOutdated) throws IOException {
    PrivateFiles.createFolder(folder);
    try (FileChannel lock = FileChannel.open(folder.resolve(team + ".lock"), CREATE, WRITE);
        FileLock _ = lock.lock()) {
      Optional<String> old = readOnce(team);
      if (old.isEmpty() || isOutdated.test(old.get())) {
        write(team, note.getBytes(UTF_8), old.orElse("").getBytes(UTF_8).length);
      }
    }
  }

  /**
   * Overwriting one sector takes one flush. A new file takes two, and the file system's journal.
   */
  private void write(UUID team, byte[] note, int oldLength) throws IOException {
    if (note.length != oldLength || note.length > SECTOR) {
      PrivateFiles.write(folder, team.toString(), note);
      return;
    }
    try (FileChannel file = FileChannel.open(file(team), WRITE)) {
      for (ByteBuffer bytes = ByteBuffer.wrap(note); bytes.hasRemaining(); ) {
        file.write(bytes);
      }
      file.force(false);
    }
  }

  private Optional<String> readOnce(UUID team) throws IOException {
    try (FileChannel file = FileChannel.open(file(team))) {
      ByteBuffer bytes = ByteBuffer.allocate(LARGEST);
      int length = Math.max(0, file.read(bytes));
      return Optional.of(new String(bytes.array(), 0, length, UTF_8));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }
}
