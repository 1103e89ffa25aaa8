package org.countersign.app.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;

/** The home and the untracked files that one setup left. Runs get copies, and never write back. */
public final class Snapshot {
  static final String HOME = "home";
  static final String WORKSPACE = "workspace";
  static final String SEEN = "seen.json";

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
    return copyInto(home, workspace, _ -> true);
  }

  /** The same, with only those files of the workspace that are shown. */
  public Set<String> copyInto(Path home, Path workspace, Predicate<String> shown) {
    store.hold(folder);
    try {
      // Output built from the base must look older than the sources, or make would trust it.
      Instant newest = Files.getLastModifiedTime(workspace).toInstant().minus(BEFORE_CHECKOUT);
      TreeCopy.whole(folder.resolve(HOME), home);
      return TreeCopy.copy(folder.resolve(WORKSPACE), workspace, shown.negate(), newest);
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

  /** Whether its setup is known to have seen no other files. It may have copied any that it saw. */
  public boolean sawOnly(Predicate<String> shown) {
    try {
      return Stream.of(Json.read(Files.readString(folder.resolve(SEEN)), String[].class))
          .allMatch(shown);
    } catch (IOException notRecorded) {
      return false;
    }
  }
}
