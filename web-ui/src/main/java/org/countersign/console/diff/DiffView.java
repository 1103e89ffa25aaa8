package org.countersign.console.diff;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeButton;
import com.vaadin.flow.component.html.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.core.task.Diff;

/** The files that a commit changes. Small changes lie open; large ones are folded. */
public final class DiffView extends Div {
  private static final long serialVersionUID = 1L;
  private static final int FILES_AT_ONCE = 100;
  private static final int LONGEST_LIST = 25;
  private static final int OPEN_LINES_OF_A_FILE = 400;
  private static final int OPEN_CHARACTERS_OF_A_FILE = 40_000;

  private final Map<String, Fold> folds = new HashMap<>();
  private long openLinesLeft = 1500;

  public DiffView(Diff diff) {
    List<Diff.File> files = diff.files();
    addClassNames("diff", "stack", "tight");
    add(
        Boxes.div(
            "row spread",
            new Span(
                new Text(Texts.count(files.size(), "file") + " in commit "),
                Texts.code(diff.head().shortId()),
                new Text(", against "),
                Texts.code(diff.base().shortId())),
            FileDiff.size(
                files.stream().mapToLong(Diff.File::added).sum(),
                files.stream().mapToLong(Diff.File::removed).sum())));
    // With many files, their folded titles are the list.
    if (files.size() > 2 && files.size() <= LONGEST_LIST) {
      add(Boxes.div("file-list", files.stream().map(this::entry).toArray(Component[]::new)));
    }
    Portions<Diff.File> all = new Portions<>(files, FILES_AT_ONCE, "file", this::fold);
    all.addClassNames("stack", "tight");
    add(all);
  }

  private Component entry(Diff.File file) {
    NativeButton entry = new NativeButton();
    entry.add(Texts.span("path", file.path()), FileDiff.size(file));
    entry.addClickListener(click -> {
      Fold fold = Objects.requireNonNull(folds.get(file.path()));
      fold.unfold();
      fold.getElement().executeJs("this.scrollIntoView(); this.querySelector('summary').focus()");
    });
    return entry;
  }

  private Component fold(Diff.File file) {
    Fold fold = FileDiff.of(file);
    folds.put(file.path(), fold);
    long lines = file.patch().lines().count();
    if (lines <= Math.min(OPEN_LINES_OF_A_FILE, openLinesLeft)
        && file.patch().length() <= OPEN_CHARACTERS_OF_A_FILE) {
      openLinesLeft -= lines;
      fold.unfold();
    }
    return fold;
  }
}
