package org.countersign.core.backup;

import java.util.List;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of the program that unpacks a backup.
 *
 * @param key the file that opens it
 * @param staging a new home, which takes all files
 * @param home the one whose place that is to take
 * @param checkpoints files, or folders of them, that tell how far the ledgers had come
 */
public record RestoreOrder(
    String file, String key, String staging, String home, List<String> checkpoints) {
  /** The answer has one of the two. */
  public record Answer(@Nullable Restored restored, @Nullable Failure failure) {}

  /** A refusal on its way between two programs. */
  public record Failure(Refusal.Kind kind, String code, String reason, String remedy) {}
}
