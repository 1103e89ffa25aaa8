package org.countersign.app.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/** Each ledger's newest checkpoint, kept where a restore of the database does not reach. */
record KeptCheckpoints(Path folder) {
  /** A file lock keeps processes apart, but not the threads of one. */
  private static final Map<UUID, Object> WRITERS = new ConcurrentHashMap<>();

  Path file(UUID team) {
    return folder.resolve(team.toString());
  }

  Optional<Checkpoint> read(UUID team, VerifierKey key) {
    try {
      return Optional.of(Checkpoint.open(new String(Files.readAllBytes(file(team)), UTF_8), key));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException | Unverifiable e) {
      throw Refusal.unavailable(
          "checkpoint-unreadable",
          "The ledger's checkpoint %s cannot be used. %s".formatted(file(team), e.getMessage()),
          "Let the server's user read it, or restore it from a backup.",
          e);
    }
  }

  /** Keeps a checkpoint over committed entries, unless a later one got there first. */
  void advance(UUID team, Checkpoint checkpoint, SigningKey key) {
    synchronized (WRITERS.computeIfAbsent(team, _ -> new Object())) {
      try {
        PrivateFiles.createFolder(folder);
        try (FileChannel lock = FileChannel.open(folder.resolve(team + ".lock"), CREATE, WRITE);
            FileLock _ = lock.lock()) {
          if (read(team, key.verifierKey()).map(Checkpoint::size).orElse(0L) < checkpoint.size()) {
            PrivateFiles.write(folder, team.toString(), checkpoint.sign(key).getBytes(UTF_8));
          }
        }
      } catch (IOException e) {
        throw Refusal.unavailable(
            "checkpoint-unwritable",
            "The ledger's checkpoint cannot be written to %s: %s.".formatted(file(team), e),
            "Check the folder's owner and the free space on its disk.",
            e);
      }
    }
  }
}
