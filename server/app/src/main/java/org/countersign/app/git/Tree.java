package org.countersign.app.git;

import java.util.List;

/**
 * A git tree in the cache, not yet committed.
 *
 * @param notes what was passed over, and why
 */
public record Tree(String id, List<String> notes) {
  public Tree {
    notes = List.copyOf(notes);
  }
}
