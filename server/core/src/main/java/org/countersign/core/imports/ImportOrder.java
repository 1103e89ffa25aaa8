package org.countersign.core.imports;

import java.util.Base64;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What to import.
 *
 * @param content in base64: a tar, tar.gz or zip, or the one file
 */
public record ImportOrder(
    Tool tool,
    String fileName,
    String content,
    @Nullable ImportOptions options,
    @Nullable Boolean dryRun) {
  /** In base64, this fits into one request. */
  private static final int MOST_BYTES = 1400 << 10;

  public static ImportOrder of(
      Tool tool, String fileName, byte[] content, ImportOptions options, boolean dryRun) {
    requireFits(content.length);
    return new ImportOrder(
        tool, fileName, Base64.getEncoder().encodeToString(content), options, dryRun);
  }

  public static void requireFits(int bytes) {
    if (bytes > MOST_BYTES) {
      throw Refusal.tooLarge(
          "import-too-large",
          "The server takes at most 1,400 KiB for one import, packed.",
          "Leave out the logs, or import one part at a time.");
    }
  }

  public Sources sources() {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(content);
    } catch (IllegalArgumentException e) {
      throw Refusal.badInput(
          "import-damaged", "The file's content is not base64.", "Send it again.");
    }
    return Archives.open(fileName, bytes);
  }
}
