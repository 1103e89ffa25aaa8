package org.countersign.core.file;

import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A file as it is shown.
 *
 * @param text of any file that is text, with its hidden characters spelt out
 * @param html of Markdown. It holds none of the file's own HTML, no link and no image.
 * @param rows of a table
 * @param image as a {@code data:} URL
 * @param cut whether the file goes on beyond what is given
 */
public record FilePreview(
    String path,
    long bytes,
    Kind kind,
    @Nullable String text,
    @Nullable String html,
    @Nullable List<List<String>> rows,
    @Nullable String image,
    boolean cut) {
  /** Which member to show. */
  public enum Kind implements Named {
    MARKDOWN,
    TABLE,
    TEXT,
    IMAGE,
    DOWNLOAD
  }
}
