package org.countersign.core.imports;

import java.util.Base64;
import java.util.UUID;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What to import.
 *
 * @param content in base64: a tar, tar.gz or zip, or the one file
 * @param upload in the place of content, an export that was sent in parts
 */
public record ImportOrder(
    Tool tool,
    String fileName,
    @Nullable String content,
    @Nullable UUID upload,
    @Nullable ImportOptions options,
    @Nullable Boolean dryRun) {
  /** In base64, this fits into one request. */
  public static final int MOST_BYTES = 1400 << 10;

  public static ImportOrder of(
      Tool tool, String fileName, byte[] content, ImportOptions options, boolean dryRun) {
    requireFits(content.length);
    return new ImportOrder(
        tool, fileName, Base64.getEncoder().encodeToString(content), null, options, dryRun);
  }

  public static ImportOrder ofParts(String fileName, UUID upload, boolean dryRun) {
    return new ImportOrder(Tool.COUNTERSIGN, fileName, null, upload, null, dryRun);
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
    if (content == null || upload != null) {
      throw Refusal.badInput(
          "import-damaged",
          "An import needs its content, or for an export the parts that were sent.",
          "Send it again.");
    }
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
