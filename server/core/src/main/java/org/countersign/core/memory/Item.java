package org.countersign.core.memory;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.countersign.core.Named;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * Something that a team remembers.
 *
 * @param id that of its page, decision or task. A task and its receipt share one.
 * @param paths the files that it changed, or the globs that it is about
 * @param origin the task whose bots had a hand in it
 */
public record Item(
    Kind kind,
    String id,
    String title,
    String text,
    DataClass dataClass,
    @Nullable String repository,
    List<String> paths,
    @Nullable String origin,
    Instant at) {
  /** In the order in which equally good ones are listed. */
  public enum Kind implements Named {
    PAGE,
    DECISION,
    RECEIPT,
    TASK
  }

  public Item {
    paths = List.copyOf(paths);
  }

  /** The pages, decisions and tasks that it names or comes from. */
  public Set<String> links() {
    Set<String> ids = new LinkedHashSet<>(IndexTerms.ids(title + "\n" + text));
    if (origin != null) {
      ids.add(origin);
    }
    ids.remove(id);
    return ids;
  }
}
