package org.countersign.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.text.TextFile;

/**
 * The largest checkpoint that has been seen of each ledger. No signature is checked: the key may be
 * later than the backup, and a false note can only make a gap look wider.
 */
final class KnownCheckpoints {
  private static final int LARGEST = 1 << 16;

  private final Map<String, String> byOrigin = new HashMap<>();

  /** Those in a home's folder of checkpoints, or in one file. */
  static List<String> notesIn(Path place) throws IOException {
    if (!Files.exists(place)) {
      return List.of();
    }
    List<String> notes = new ArrayList<>();
    try (Stream<Path> files = Files.isDirectory(place) ? Files.list(place) : Stream.of(place)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.size(file) < LARGEST) {
          byte[] bytes = Files.readAllBytes(file);
          notes.add(
              TextFile.normalise(new String(bytes, TextFile.charsetOf(bytes))).stripLeading());
        }
      }
    }
    return notes.stream().filter(note -> size(note) > 0).toList();
  }

  void addAll(List<String> notes) {
    for (String note : notes) {
      byOrigin.merge(
          note.lines().findFirst().orElse(""),
          note,
          (one, other) -> size(other) > size(one) ? other : one);
    }
  }

  Optional<String> of(UUID team) {
    return Optional.ofNullable(byOrigin.get("countersign/" + team));
  }

  /** Of a text that is no checkpoint, 0. */
  static long size(String note) {
    try {
      return Checkpoint.claimedBy(note).size();
    } catch (Unverifiable _) {
      return 0;
    }
  }
}
