package org.countersign.console.memory;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** The fields of a page, in a dialog that keeps what was typed until it is saved. */
final class PageEditor {
  private final TextField title;
  private final TextArea text =
      Fields.prose("Text", "An id such as T-3 or K-2 links that task or page.");
  private final TextArea paths =
      Fields.code(
          "Paths", "One a line. Tasks on these files are given the page, and with ** all are.");
  private final Select<DataClass> dataClass =
      Fields.choice("Data class", List.of(DataClass.values()), Texts::label);
  private @Nullable PageText began;
  private @Nullable Integer base;

  PageEditor(@Nullable PageText content, @Nullable Integer base) {
    began = content;
    this.base = base;
    title = Fields.line("Title", content == null ? "" : content.title(), "");
    title.setAutofocus(true);
    text.setMinRows(10);
    text.setMaxRows(18);
    text.setValue(content == null ? "" : content.text());
    paths.setValue(content == null ? "" : String.join("\n", content.paths()));
    dataClass.setValue(content == null ? DataClass.INTERNAL : content.dataClass());
    dataClass.setHelperText(t("Only work of this class or a higher one is given the page."));
  }

  void open(String heading, String label, Consumer<PageEdit> save) {
    Confirmation dialog =
        Confirmation.ofText(
            heading,
            label,
            falseAlarm ->
                save.accept(
                    new PageEdit(
                        title.getValue(),
                        text.getValue(),
                        dataClass.getValue(),
                        Fields.lines(paths),
                        base,
                        falseAlarm)),
            title,
            text,
            Boxes.div("pair", paths, dataClass));
    dialog.setWidth("48rem");
    dialog.setCloseOnEsc(false);
    dialog.open();
  }

  /** Goes on from an edit that collided, with both in the text. */
  void join(PageView collided, PageView current) {
    base = current.version();
    text.setValue(Objects.requireNonNullElse(collided.marked(), text.getValue()));
    PageText now = current.content();
    if (now != null && began != null && collided.marked() != null) {
      // What this person has left alone stays as the other has set it.
      if (title.getValue().equals(began.title())) {
        title.setValue(now.title());
      }
      if (Fields.lines(paths).equals(began.paths())) {
        paths.setValue(String.join("\n", now.paths()));
      }
      began = now;
    }
    if (now != null && now.dataClass().isAbove(dataClass.getValue())) {
      dataClass.setValue(now.dataClass());
    }
  }
}
