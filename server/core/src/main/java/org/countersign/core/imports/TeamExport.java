package org.countersign.core.imports;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.core.memory.PageEdit;

/**
 * A team as one JSON file, for another installation to import. It holds no key and no secret's
 * value. Without data, all its lists are empty.
 *
 * @param drafts the briefs of the open ones
 * @param history tasks, decisions and what earlier imports have kept
 */
public record TeamExport(
    String format,
    String teamFile,
    List<PageEdit> pages,
    List<String> drafts,
    List<Timed> schedules,
    List<Note> halts,
    List<Note> history) {
  public static final String FORMAT = "countersign-team/1";

  public TeamExport {
    Objects.requireNonNull(teamFile);
    pages = List.copyOf(pages);
    drafts = List.copyOf(drafts);
    schedules = List.copyOf(schedules);
    halts = List.copyOf(halts);
    history = List.copyOf(history);
  }

  /** A reminder, or a recurring brief. */
  public record Timed(String when, String zone, String text, boolean brief) {
    public Timed {
      Stream.of(when, zone, text).forEach(Objects::requireNonNull);
    }
  }

  public record Note(String id, String text) {
    public Note {
      Stream.of(id, text).forEach(Objects::requireNonNull);
    }
  }
}
