package org.countersign.console.diff;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.task.Diff;

/** Draws one changed file. */
final class FileDiff {
  private static final int LINES_AT_ONCE = 1000;
  private static final String ABSENT = "000000";
  private static final String PLAIN = "100644";

  private FileDiff() {}

  static Fold of(Diff.File file) {
    return new Fold(title(file), () -> body(file));
  }

  private static Component title(Diff.File file) {
    Div title = Boxes.row(Texts.span("path", file.path()));
    switch (file.change()) {
      case ADDED -> title.add(Tone.GOOD.badge("Added"));
      case DELETED -> title.add(Tone.BAD.badge("Deleted"));
      case MODIFIED -> {}
    }
    mode(file).ifPresent(mode -> title.add(Tone.WARNING.badge(mode)));
    if (file.truncated()) {
      title.add(Tone.WARNING.badge("Cut short"));
    }
    title.add(size(file));
    return title;
  }

  static Component size(Diff.File file) {
    return file.binary() ? Texts.span("size", "binary") : size(file.added(), file.removed());
  }

  static Component size(long added, long removed) {
    Span size = new Span(Texts.span("plus", "+" + added), Texts.span("minus", "−" + removed));
    size.addClassName("size");
    return size;
  }

  /** What the path is, unless it is and was a plain file. */
  static Optional<String> mode(Diff.File file) {
    List<String> modes =
        Stream.of(file.oldMode(), file.newMode())
            .filter(mode -> !mode.equals(ABSENT))
            .distinct()
            .toList();
    return modes.equals(List.of(PLAIN))
        ? Optional.empty()
        : Optional.of(modes.stream().map(FileDiff::modeName).collect(Collectors.joining(" → ")));
  }

  private static String modeName(String mode) {
    return switch (mode) {
      case PLAIN -> "File";
      case "100755" -> "Executable";
      case "120000" -> "Symbolic link";
      case "160000" -> "Submodule";
      default -> "Mode " + mode;
    };
  }

  private static Component body(Diff.File file) {
    Div body =
        Boxes.div(
            "patch",
            new Portions<>(PatchLine.parse(file.patch()), LINES_AT_ONCE, "line", FileDiff::line));
    if (file.binary()) {
      body.add(Texts.hint("This is a binary file. Check the commit out to look at it."));
    } else if (file.truncated()) {
      body.add(
          Tone.WARNING.notice(
              "The change goes on beyond what is shown. Check the commit out to read all of it."));
    } else if (file.patch().isEmpty()) {
      body.add(
          Texts.hint(
              file.change() == Diff.Change.MODIFIED
                  ? "The content is the same."
                  : "The file is empty."));
    }
    return body;
  }

  // The style sheet draws the numbers, which keeps them out of a selection.
  private static Component line(PatchLine line) {
    Div row = new Div(Texts.lines(line.text()));
    row.addClassNames("line", line.kind().word());
    if (line.before() > 0) {
      row.getElement().setAttribute("data-before", Integer.toString(line.before()));
    }
    if (line.after() > 0) {
      row.getElement().setAttribute("data-after", Integer.toString(line.after()));
    }
    return row;
  }
}
