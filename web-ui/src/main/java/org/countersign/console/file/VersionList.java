package org.countersign.console.file;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Links;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.file.FileHistory;
import org.countersign.core.task.Diff;
import org.jspecify.annotations.Nullable;

/** Who changed which files and when, newest first. Each version of a file can be opened. */
final class VersionList extends Div {
  private static final long serialVersionUID = 1L;
  private static final int MOST_NAMED = 50;

  private final FileDesk desk;
  private final @Nullable String path;
  private final Div rows = Boxes.div("rows");
  private final Problem problem = new Problem();
  private final Button older = new Button(t("Show older"));
  private @Nullable Integer next;

  /** With a path, only that file's. */
  VersionList(FileDesk desk, @Nullable String path) {
    this.desk = desk;
    this.path = path;
    older.addClickListener(_ -> load());
    addClassNames("stack", "padded");
    add(rows, problem, Boxes.row(older));
    load();
  }

  private void load() {
    problem.attempt(() -> {
      FileHistory page = desk.history(path, next);
      page.versions().forEach(version -> rows.add(row(version)));
      next = page.next();
      older.setVisible(next != null);
    });
  }

  private Component row(FileHistory.Version version) {
    String task = version.task();
    Component by =
        task == null
            ? new Span(t("By hand, by %s", Texts.line(String.valueOf(version.person()))))
            : new Span(
                new Anchor(Links.task(desk.team(), task), t("Approved in %s", Texts.line(task))));
    Div row = Boxes.div("stack tight", Boxes.div("facts", Times.of(version.at()), by));
    for (FileHistory.Changed changed : version.changes().stream().limit(MOST_NAMED).toList()) {
      Div title = FileView.title(changed.path(), Tone.PLAIN.badge(Texts.label(changed.change())));
      row.add(
          changed.change() == Diff.Change.DELETED
              ? title
              : new Fold(title, () -> desk.view(version.commit(), changed.path())));
    }
    if (version.changes().size() > MOST_NAMED) {
      row.add(Texts.hint(t("Further files: %s.", version.changes().size() - MOST_NAMED)));
    }
    return row;
  }
}
