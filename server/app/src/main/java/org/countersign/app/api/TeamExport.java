package org.countersign.app.api;

import java.util.List;
import org.countersign.core.imports.TeamExport.Note;
import org.countersign.core.imports.TeamExport.Timed;
import org.countersign.core.memory.PageEdit;

/** The members of an export that clients are generated for. The stream has more. */
record TeamExport(
    String format,
    String teamFile,
    List<PageEdit> pages,
    List<String> drafts,
    List<Timed> schedules,
    List<Note> halts,
    List<Note> history) {}
