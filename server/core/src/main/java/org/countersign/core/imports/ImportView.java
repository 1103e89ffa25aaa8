package org.countersign.core.imports;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An import that was made, as the ledger has it.
 *
 * @param report null once it is erased
 * @param items what it added, in order
 */
public record ImportView(Line made, @Nullable ImportReport report, List<Kept> items) {
  public record Line(String id, Tool tool, String by, Instant at, int items) {}

  /** Newest first. */
  public record Lines(List<Line> imports) {}

  /**
   * Its texts are empty once they are erased.
   *
   * @param entry its number in the ledger
   * @param became the id of a draft, page, goal, schedule, halt, request, commit or earlier ledger
   * @param text of history
   * @param signature of a row of agentteams: verified, unchecked or absent
   */
  public record Kept(
      long entry,
      String what,
      String from,
      @Nullable String became,
      String text,
      @Nullable String signature) {}
}
