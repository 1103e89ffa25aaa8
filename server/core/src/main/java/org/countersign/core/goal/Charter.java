package org.countersign.core.goal;

import org.countersign.core.brief.Prose;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * What a goal is to achieve. It never changes.
 *
 * @param text empty once it has been erased
 * @param dataClass one that the text names, which all its tasks get
 * @param split whether the text is one brief, to be done in sequential parts
 */
public record Charter(
    String id, String text, String repository, @Nullable DataClass dataClass, boolean split) {
  public String title() {
    return text.isEmpty() ? "(erased)" : Printable.clip(Prose.title(text), 200);
  }
}
