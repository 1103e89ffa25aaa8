package org.countersign.core.file;

import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;

/** How much people may hand in. */
public final class FileLimits {
  public static final int FILE_BYTES = 20 << 20;

  /** Of one upload, or of one brief's attachments. */
  public static final int BATCH_BYTES = 50 << 20;

  public static final int BATCH_FILES = 50;

  /** Of a repository that the server keeps, compressed and with its history. */
  public static final long REPOSITORY_BYTES = 1L << 30;

  private FileLimits() {}

  public static void requireCount(int files) {
    if (files > BATCH_FILES) {
      throw Refusal.tooLarge(
          "too-many-files",
          "These are %d files, and the limit is %d at a time.".formatted(files, BATCH_FILES),
          "Send fewer.");
    }
  }

  /** {@code total} includes this file. */
  public static void requireSize(String name, long bytes, long total) {
    if (bytes > FILE_BYTES) {
      throw Refusal.tooLarge(
          "file-too-large",
          "The file %s is larger than %s."
              .formatted(Printable.quoted(name), Sizes.rounded(FILE_BYTES)),
          "Split it, or save it in a smaller form.");
    }
    if (total > BATCH_BYTES) {
      throw Refusal.tooLarge(
          "files-too-large",
          "Together, the files are larger than %s.".formatted(Sizes.rounded(BATCH_BYTES)),
          "Send fewer.");
    }
  }
}
