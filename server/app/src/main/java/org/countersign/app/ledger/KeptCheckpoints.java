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
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/** Each ledger's newest checkpoint, kept where a restore of the database does not reach. */
public record KeptCheckpoints(Path folder) {
  /** A file lock keeps processes apart, but not the threads of one. */
  private static final Map<UUID, Object> WRITERS = new ConcurrentHashMap<>();

  /** A disk writes this much whole or not at all. PostgreSQL's control file relies on the same. */
  private static final int SECTOR = 512;

  private static final int LARGEST = 4096;

  /** A signed note, and what it says. */
  record Note(String text, Checkpoint checkpoint) {}

  Path file(UUID team) {
    return folder.resolve(team.toString());
  }

  /** The file as it is, unchecked. */
  public Optional<String> text(UUID team) throws IOException {
    // A read may catch a write half-way, and two in a row do not catch the same half.
    Optional<String> text = textOnce(team);
    for (Optional<String> again = textOnce(team); !again.equals(text); again = textOnce(team)) {
      text = again;
    }
    return text;
  }

  /** Its signature is not checked yet. It is cheapest if it is the one {@code expected}. */
  Optional<Note> read(UUID team, @Nullable Note expected) {
    try {
      if (expected != null && textOnce(team).filter(expected.text()::equals).isPresent()) {
        return Optional.of(expected);
      }
      return text(team).map(text -> new Note(text, claimedBy(text)));
    } catch (IOException | Unverifiable e) {
      throw unreadable(team, e);
    }
  }

  void requireSigned(UUID team, Note note, KeyHistory keys) {
    try {
      keys.openCheckpoint(note.text());
    } catch (Unverifiable e) {
      throw unreadable(team, e);
    }
  }

  /** Waits for a write that this process has begun. */
  boolean covers(UUID team, long size) {
    synchronized (writer(team)) {
      return read(team, null).filter(note -> note.checkpoint().size() >= size).isPresent();
    }
  }

  /** Keeps a checkpoint over committed entries, unless a later one got there first. */
  void advance(UUID team, Note note) {
    synchronized (writer(team)) {
      try {
        PrivateFiles.createFolder(folder);
        try (FileChannel lock = FileChannel.open(folder.resolve(team + ".lock"), CREATE, WRITE);
            FileLock _ = lock.lock()) {
          Optional<String> old = textOnce(team);
          if (old.isEmpty() || claimedBy(old.get()).size() < note.checkpoint().size()) {
            write(team, note.text().getBytes(UTF_8), old.orElse("").getBytes(UTF_8).length);
          }
        }
      } catch (Unverifiable e) {
        throw unreadable(team, e);
      } catch (IOException e) {
        throw Refusal.unavailable(
            "checkpoint-unwritable",
            "The ledger's checkpoint cannot be written to %s: %s.".formatted(file(team), e),
            "Check the folder's owner and the free space on its disk.",
            e);
      }
    }
  }

  Refusal rolledBack(UUID team, String finding) {
    return Refusal.refused(
        "ledger-rolled-back",
        "The team's ledger in the database is not the one that %s vouches for. %s"
            .formatted(file(team), finding),
        "Restore a database that holds these entries. To go on without them, an operator moves"
            + " that file out of the home; checkpoints and evidence that were handed out will then"
            + " show that the ledger forked.");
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

  private static Object writer(UUID team) {
    return WRITERS.computeIfAbsent(team, _ -> new Object());
  }

  private Optional<String> textOnce(UUID team) throws IOException {
    try (FileChannel file = FileChannel.open(file(team))) {
      ByteBuffer bytes = ByteBuffer.allocate(LARGEST);
      int length = Math.max(0, file.read(bytes));
      return Optional.of(new String(bytes.array(), 0, length, UTF_8));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static Checkpoint claimedBy(String note) {
    Checkpoint claimed = Checkpoint.claimedBy(note);
    if (claimed.size() == 0) {
      throw new Unverifiable("It covers no entry.");
    }
    return claimed;
  }

  private Refusal unreadable(UUID team, Exception cause) {
    return Refusal.unavailable(
        "checkpoint-unreadable",
        "The ledger's checkpoint %s cannot be used. %s".formatted(file(team), cause.getMessage()),
        "Let the server's user read it, or restore it from a backup.",
        cause);
  }
}
