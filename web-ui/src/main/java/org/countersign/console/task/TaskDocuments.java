package org.countersign.console.task;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import java.util.function.Supplier;
import org.countersign.app.file.Previews;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TaskFiles;
import org.countersign.console.file.FileView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.CommitId;
import org.countersign.core.file.Attachment;
import org.countersign.core.task.Diff;
import org.countersign.core.text.Sizes;

/** A task's files as documents, for somebody who has never seen a diff. */
record TaskDocuments(TaskFiles files, Caller caller, String team, String id) {
  private static final int MOST_UNFOLDED = 5;
  private static final int MOST_LISTED = 50;

  /** Each file of exactly the diff's commit, and then the diff itself. */
  Component result(Diff diff, Component lineByLine) {
    Div result = Boxes.div("stack tight result");
    Fold exact =
        new Fold(new Span(t("The changes line by line")), () -> Boxes.div("padded", lineByLine));
    for (Diff.File file : diff.files().stream().limit(MOST_LISTED).toList()) {
      Tone tone = file.change() == Diff.Change.DELETED ? Tone.BAD : Tone.PLAIN;
      Fold fold =
          new Fold(
              FileView.title(file.path(), tone.badge(Texts.label(file.change()))),
              () -> view(diff, file));
      if (file.change() != Diff.Change.DELETED && result.getComponentCount() < MOST_UNFOLDED) {
        fold.unfold();
      }
      result.add(fold);
    }
    if (diff.files().size() > MOST_LISTED) {
      result.add(Tone.WARNING.notice(t("Further files: %s.", diff.files().size() - MOST_LISTED)));
      exact.unfold();
    }
    result.add(exact);
    return result;
  }

  /** Not visible if the brief has none. */
  Component attachments() {
    Div list = Boxes.div("stack tight attachments");
    Attachment.Listing all = files.attachments(caller, team, id);
    all.attachments().forEach(each -> list.add(attachment(each)));
    all.remarks().forEach(remark -> list.add(Tone.WARNING.notice(remark)));
    Section panel = Boxes.panel(t("Attachments"), list);
    panel.setVisible(list.getComponentCount() > 0);
    return panel;
  }

  private Component attachment(Attachment file) {
    String name = file.name();
    if (!file.kept()) {
      return FileView.title(name, Tone.PLAIN.badge(t("Removed")));
    }
    Supplier<byte[]> content = () -> files.attachment(caller, team, id, name);
    return new Fold(
        FileView.title(name, Texts.span("hint", Sizes.rounded(file.bytes()))),
        () ->
            FileView.of(
                () -> Previews.of(name, content.get()),
                FileView.download(
                    t("Download"),
                    name,
                    () -> {
                      byte[] bytes = content.get();
                      return out -> out.write(bytes);
                    })));
  }

  private Div view(Diff diff, Diff.File file) {
    Div view = at(file.change() == Diff.Change.DELETED ? diff.base() : diff.head(), file.path());
    if (file.change() == Diff.Change.MODIFIED) {
      view.add(new Fold(new Span(t("As it was before")), () -> at(diff.base(), file.path())));
    }
    return view;
  }

  private Div at(CommitId commit, String path) {
    return FileView.of(
        () -> files.preview(caller, team, id, commit.hex(), path),
        FileView.download(
            t("Download"), path, () -> files.file(caller, team, id, commit.hex(), path)));
  }
}
