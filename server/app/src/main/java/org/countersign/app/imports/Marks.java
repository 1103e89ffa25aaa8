package org.countersign.app.imports;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The marks of all the pieces that a team has imported. They outlast an erasure. */
final class Marks {
  private final Set<String> known = new HashSet<>();
  private int read;

  /** Reads only the imports that are new since the last call. */
  Set<String> of(ImportEntries entries) {
    List<String> ids = entries.ids();
    ids.subList(read, ids.size()).forEach(id -> known.addAll(entries.marks(id)));
    read = ids.size();
    return known;
  }
}
