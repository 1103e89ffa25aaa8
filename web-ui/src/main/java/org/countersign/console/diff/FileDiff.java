package org.countersign.console.diff;

import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.task.Diff;

/** One changed file. Its lines reach the browser when it is opened. */
final class FileDiff {
  private static final String ABSENT = "000000";
  private static final String PLAIN = "100644";

  private record Look(Layout layout, List<Finding.Placed> findings) {}

  private final Diff.File file;
  private final Live<Integer> findings = new Live<>("found", FileDiff::badge);
  private final Live<Look> body = new Live<>("patch", this::body);
  private final Fold fold;
  private Look look = new Look(Layout.UNIFIED, List.of());

  FileDiff(Diff.File file) {
    this.file = file;
    fold =
        new Fold(
            title(),
            () -> {
              body.show(look);
              return body;
            });
  }

  Fold fold() {
    return fold;
  }

  /** A file opens for a new finding. */
  void show(Layout layout, List<Finding.Placed> placed) {
    boolean news = !look.findings().containsAll(placed);
    look = new Look(layout, placed);
    findings.show(placed.isEmpty() ? null : placed.size());
    if (body.isVisible()) {
      body.show(look);
    }
    if (news) {
      fold.unfold();
    }
  }

  static Component badge(int findings) {
    return Tone.WARNING.badge(count(findings, "%s finding", "%s findings"));
  }

  private Component title() {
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
    title.add(findings, size(file));
    return title;
  }

  static Component size(Diff.File file) {
    return file.binary() ? Texts.span("size", t("binary")) : size(file.added(), file.removed());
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
      case PLAIN -> t("File");
      case "100755" -> t("Executable");
      case "120000" -> t("Symbolic link");
      case "160000" -> t("Submodule");
      default -> t("Mode %s", mode);
    };
  }

  private Component body(Look wanted) {
    // A file that is new or gone has only one side.
    Div body =
        new Patch(file.patch(), wanted.findings())
            .draw(file.change() == Diff.Change.MODIFIED ? wanted.layout() : Layout.UNIFIED);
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
}
