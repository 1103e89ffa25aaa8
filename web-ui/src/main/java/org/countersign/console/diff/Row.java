package org.countersign.console.diff;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands on one height: the same line on both sides, or an old line and its replacement. */
record Row(@Nullable PatchLine left, @Nullable PatchLine right) {
  /** In each block of changes, the first removed line faces the first added one, and so on. */
  static List<Row> of(List<PatchLine> lines) {
    List<Row> rows = new ArrayList<>();
    int unpaired = 0;
    for (PatchLine line : lines) {
      switch (line.kind()) {
        case REMOVED -> rows.add(new Row(line, null));
        case ADDED -> {
          if (unpaired < rows.size()) {
            rows.set(unpaired, new Row(rows.get(unpaired).left(), line));
          } else {
            rows.add(new Row(null, line));
          }
          unpaired++;
        }
        case HUNK, CONTEXT, NOTE -> {
          rows.add(new Row(line, line));
          unpaired = rows.size();
        }
      }
    }
    return rows;
  }
}
