package org.countersign.core.memory;

import java.util.List;
import java.util.Objects;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * A page as somebody wants it. What is left out stays as it is.
 *
 * @param base the version that they began with
 * @param falseAlarm an approver's reason to exempt what the scanner finds
 */
public record PageEdit(
    @Nullable String title,
    @Nullable String text,
    @Nullable DataClass dataClass,
    @Nullable List<String> paths,
    @Nullable Integer base,
    @Nullable String falseAlarm) {
  public static final PageEdit NONE = new PageEdit(null, null, null, null, null, null);

  /** Refuses what cannot be a page. */
  public PageText over(@Nullable PageText before) {
    PageText old = before == null ? new PageText("", "", DataClass.INTERNAL, List.of()) : before;
    return PageText.typed(
        Objects.requireNonNullElse(title, old.title()),
            Objects.requireNonNullElse(text, old.text()),
        Objects.requireNonNullElse(dataClass, old.dataClass()),
            Objects.requireNonNullElse(paths, old.paths()));
  }
}
