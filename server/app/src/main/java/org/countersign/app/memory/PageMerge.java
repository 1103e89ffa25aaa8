package org.countersign.app.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.countersign.core.memory.PageText;
import org.countersign.core.team.DataClass;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.merge.MergeAlgorithm;
import org.eclipse.jgit.merge.MergeFormatter;
import org.eclipse.jgit.merge.MergeResult;

/**
 * Two edits of one version, joined line by line.
 *
 * @param content with marks around the lines on which they differ, unless it is clean
 */
record PageMerge(PageText content, boolean clean) {
  static PageMerge of(
      PageText base, PageText current, int currentVersion, PageText edit, int editVersion) {
    MergeResult<RawText> lines =
        new MergeAlgorithm().merge(RawTextComparator.DEFAULT, raw(base), raw(current), raw(edit));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      new MergeFormatter()
          .formatMerge(
              text,
              lines,
              List.of("base", "version " + currentVersion, "version " + editVersion),
              UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Optional<String> title = either(base.title(), current.title(), edit.title());
    Optional<List<String>> paths = either(base.paths(), current.paths(), edit.paths());
    // Each wrote for the class that they chose, and the joined text has words of both.
    DataClass dataClass =
        edit.dataClass().isAbove(current.dataClass()) ? edit.dataClass() : current.dataClass();
    PageText joined =
        new PageText(
            title.orElse(edit.title()),
            text.toString(UTF_8).stripTrailing(),
            dataClass,
            paths.orElse(edit.paths()));
    return new PageMerge(
        joined,
        !lines.containsConflicts()
            && title.isPresent()
            && paths.isPresent()
            && joined.text().length() <= PageText.LONGEST_TEXT
            && !joined.text().isEmpty());
  }

  private static <T> Optional<T> either(T base, T current, T edit) {
    return edit.equals(base) || edit.equals(current)
        ? Optional.of(current)
        : current.equals(base) ? Optional.of(edit) : Optional.empty();
  }

  private static RawText raw(PageText page) {
    return new RawText((page.text() + "\n").getBytes(UTF_8));
  }
}
