package org.countersign.app.git;

import java.util.List;

/** The outcome of a three-way merge. */
public sealed interface MergeResult {
  /** Both sides' changes fit together. */
  record Clean(Tree tree) implements MergeResult {}

  /** The tree for the worker to resolve. Its notes explain the conflicts that have no markers. */
  record Conflict(Tree withMarkers, List<String> paths) implements MergeResult {}
}
