package org.countersign.core.danger;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Optional;
import org.countersign.core.Named;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * What a commit does to one path.
 *
 * @param from the old name of a file that was renamed
 * @param oldMode git's octal mode, {@code 000000} where there is no file
 * @param content git's id of what the path holds now
 * @param throughLink whether it is what one reads at this name by following a link
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Touch(
    Way way,
    String path,
    @Nullable String from,
    String oldMode,
    String newMode,
    @Nullable String content,
    boolean throughLink) {
  /** What became of the path. */
  public enum Way implements Named {
    ADDED,
    MODIFIED,
    DELETED,
    RENAMED
  }

  /** Such as "100644 → 100755". Empty unless it changes, or a new path is no plain file. */
  public Optional<String> modes() {
    if (way == Way.DELETED
        || oldMode.equals(newMode)
        || (way == Way.ADDED && newMode.equals("100644"))) {
      return Optional.empty();
    }
    return Optional.of(way == Way.ADDED ? newMode : oldMode + " → " + newMode);
  }

  /** Its name, or both names, safe to show. */
  public String names() {
    return Printable.line(from == null ? path : from + " → " + path);
  }
}
