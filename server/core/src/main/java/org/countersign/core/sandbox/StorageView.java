package org.countersign.core.sandbox;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kept storage: a bot's own in a repository, or the one that bots of a task share.
 *
 * @param name the bot's, or the shared one, in lower case
 */
public record StorageView(
    String name, @Nullable String repository, @Nullable String task, long bytes, Instant keptAt) {
  /** A team's kept storage. */
  public record Listing(List<StorageView> storage) {}

  /**
   * What to clear.
   *
   * @param repository for a bot's own; without it, that in each repository
   * @param task for shared storage
   */
  public record Choice(String name, @Nullable String repository, @Nullable String task) {
    public boolean includes(StorageView view) {
      return name.equalsIgnoreCase(view.name)
          && (task == null ? view.task == null : task.equalsIgnoreCase(view.task))
          && (repository == null || repository.equalsIgnoreCase(view.repository));
    }
  }

  /** Such as "shared in T-3". */
  public String belonging() {
    return task == null ? "its own, in " + repository : "shared in " + task;
  }
}
