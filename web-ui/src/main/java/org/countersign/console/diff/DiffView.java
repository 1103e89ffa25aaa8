package org.countersign.console.diff;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.count;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeButton;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Live;
import org.countersign.console.page.Preferences;
import org.countersign.console.page.Texts;
import org.countersign.core.task.Diff;

/** The files that a commit changes. Small changes lie open; large ones are folded. */
public final class DiffView extends Div {
  private static final long serialVersionUID = 1L;
  private static final int FILES_AT_ONCE = 100;
  private static final int LONGEST_LIST = 25;
  private static final int OPEN_LINES_OF_A_FILE = 400;
  private static final int OPEN_CHARACTERS_OF_A_FILE = 40_000;

  private static final String COOKIE = "countersign-diff";

  private final List<Diff.File> files;
  private final Map<String, FileDiff> drawn = new HashMap<>();
  private final Map<String, Live<Integer>> listed = new HashMap<>();
  private final Map<Layout, NativeButton> choices = new EnumMap<>(Layout.class);
  private Layout layout = Preferences.kept(COOKIE, Layout.class).orElse(Layout.UNIFIED);
  private List<Finding> findings = List.of();
  private Map<String, List<Finding.Placed>> placed = Map.of();
  private long openLinesLeft = 1500;

  public DiffView(Diff diff) {
    files = diff.files();
    addClassNames("diff", "stack", "tight");
    add(
        Boxes.row(
            around(
                "%s in commit %s, against %s",
                new Text(count(files.size(), "%s file", "%s files")),
                Texts.code(diff.head().shortId()),
                Texts.code(diff.base().shortId())),
            FileDiff.size(
                files.stream().mapToLong(Diff.File::added).sum(),
                files.stream().mapToLong(Diff.File::removed).sum()),
            layouts()));
    // With many files, their folded titles are the list.
    if (files.size() > 2 && files.size() <= LONGEST_LIST) {
      add(Boxes.div("file-list", files.stream().map(this::entry).toArray(Component[]::new)));
    }
    Portions<Diff.File> all =
        new Portions<>(
            files,
            FILES_AT_ONCE,
            left -> count(left, "Show more (%s file left)", "Show more (%s files left)"),
            this::fold);
    all.addClassNames("stack", "tight");
    add(all);
    redraw();
  }

  /** Shows each of the commit's findings at the file and line that it names. */
  public void show(List<Finding> ofCommit) {
    if (!ofCommit.equals(findings)) {
      findings = ofCommit;
      placed = Finding.place(findings, files.stream().map(Diff.File::path).toList());
      redraw();
    }
  }

  private void redraw() {
    drawn.forEach((path, file) -> file.show(layout, placed.getOrDefault(path, List.of())));
    listed.forEach(
        (path, badge) -> badge.show(placed.containsKey(path) ? placed.get(path).size() : null));
    choices.forEach((each, button) ->
        button.getElement().setAttribute("aria-pressed", Boolean.toString(each == layout)));
  }

  private Component layouts() {
    Div group = Boxes.div("layouts");
    for (Layout each : Layout.values()) {
      choices.put(
          each,
          new NativeButton(
              Texts.label(each),
              _ -> {
                layout = each;
                Preferences.keep(COOKIE, each);
                redraw();
              }));
      group.add(choices.get(each));
    }
    group.setVisible(files.stream().anyMatch(file -> file.change() == Diff.Change.MODIFIED));
    return group;
  }

  private Component entry(Diff.File file) {
    Live<Integer> badge = new Live<>("found", FileDiff::badge);
    listed.put(file.path(), badge);
    NativeButton entry = new NativeButton();
    entry.add(Texts.span("path", file.path()), badge, FileDiff.size(file));
    entry.addClickListener(click -> {
      Fold fold = Objects.requireNonNull(drawn.get(file.path())).fold();
      fold.unfold();
      fold.getElement().executeJs("this.scrollIntoView(); this.querySelector('summary').focus()");
    });
    return entry;
  }

  private Component fold(Diff.File file) {
    FileDiff one = new FileDiff(file);
    drawn.put(file.path(), one);
    one.show(layout, placed.getOrDefault(file.path(), List.of()));
    long lines = file.patch().lines().count();
    if (lines <= Math.min(OPEN_LINES_OF_A_FILE, openLinesLeft)
        && file.patch().length() <= OPEN_CHARACTERS_OF_A_FILE) {
      openLinesLeft -= lines;
      one.fold().unfold();
    }
    return one.fold();
  }
}
