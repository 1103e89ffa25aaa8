package org.countersign.app.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.countersign.core.Refusal;

/** The home and the untracked files that one setup left. Runs get copies, and never write back. */
public final class Snapshot {
  static final String HOME = "home";
  static final String WORKSPACE = "workspace";

  /** Longer than a checkout takes. */
  private static final Duration BEFORE_CHECKOUT = Duration.ofMinutes(10);

  private final Snapshots store;
  private final Path folder;

  Snapshot(Snapshots store, Path folder) {
    this.store = store;
    this.folder = folder;
  }

  /**
   * Copies it into a run's folders, which no sandbox may be using yet. What is there already wins.
   *
   * @return the files and links that were added to the workspace, by relative path
   */
  public Set<String> copyInto(Path home, Path workspace) {
    store.hold(folder);
    try {
      // Output built from the base must look older than the sources, or make would trust it.
      Instant newest = Files.getLastModifiedTime(workspace).toInstant().minus(BEFORE_CHECKOUT);
      TreeCopy.whole(folder.resolve(HOME), home);
      return TreeCopy.copy(folder.resolve(WORKSPACE), workspace, path -> false, newest);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "snapshot-not-copied",
          "The result of the repository's setup could not be copied (" + e + ").",
          "Check the free space in the server's home, then retry.",
          e);
    } finally {
      store.release(folder);
    }
  }
}
