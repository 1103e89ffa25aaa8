package org.countersign.core.imports;

import java.util.List;
import org.countersign.core.memory.PageEdit;
import org.jspecify.annotations.Nullable;

/**
 * As much of an export as one transaction imports.
 *
 * @param start in the first part
 * @param firstPage the place of the first of these pages among all
 * @param checked the files and ledgers, which only a server can check
 * @param halts in the last part, since they would stop the rest
 */
public record ExportPart(
    ExportReader.@Nullable Start start,
    int firstPage,
    List<PageEdit> pages,
    List<TeamExport.Note> history,
    List<Plan.Step> checked,
    List<TeamExport.Note> halts) {
  public ExportPart withoutHistory() {
    return new ExportPart(start, firstPage, pages, List.of(), checked, halts);
  }
}
