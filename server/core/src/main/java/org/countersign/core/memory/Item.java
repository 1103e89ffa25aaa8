package org.countersign.core.memory;

import com.fasterxml.jackson.annotation.JsonInclude;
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
 * @param peer the one whose words it holds, if they are not the team's own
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
    Instant at,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String peer) {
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

  /** One of the team's own. */
  public Item(
      Kind kind,
      String id,
      String title,
      String text,
      DataClass dataClass,
      @Nullable String repository,
      List<String> paths,
      @Nullable String origin,
      Instant at) {
    this(kind, id, title, text, dataClass, repository, paths, origin, at, null);
  }

  /** The pages, decisions and tasks that it names or comes from. A peer's T-3 is not the team's. */
  public Set<String> links() {
    if (peer != null) {
      return Set.of();
    }
    Set<String> ids = new LinkedHashSet<>(IndexTerms.ids(title + "\n" + text));
    if (origin != null) {
      ids.add(origin);
    }
    ids.remove(id);
    return ids;
  }
}
