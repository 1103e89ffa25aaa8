package org.countersign.console.task;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import java.util.List;
import org.countersign.console.flow.FlowDrawing;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** Where the task stands in its flow, and the notes that its read-only steps have left. */
final class FlowPanel extends Div {
  private static final long serialVersionUID = 1L;

  private record Standing(FlowView flow, TaskState state) {}

  private final Live<Standing> drawing = new Live<>("drawing", FlowPanel::draw);
  private final Live<FlowView.Note> notes = new Live<>("stack tight", FlowPanel::note);
  private final Section notesPanel = Boxes.panel(t("Notes of other steps"), notes);

  FlowPanel() {
    addClassName("record");
    add(Boxes.panel(t("Flow"), drawing));
  }

  Section notes() {
    return notesPanel;
  }

  void show(TaskView task) {
    FlowView flow = task.flow();
    drawing.show(flow == null ? null : new Standing(flow, task.state()));
    notes.showAll(flow == null ? List.of() : flow.notes());
    setVisible(drawing.isVisible());
    notesPanel.setVisible(notes.isVisible());
  }

  private static Component draw(Standing standing) {
    return new FlowDrawing(standing.flow(), standing.state());
  }

  private static Component note(FlowView.Note note) {
    return new Fold(
        Boxes.div(
            "facts",
            Texts.name(note.step()),
            Texts.span("", note.bot()),
            Texts.code(note.commit().shortId())),
        () -> Boxes.div("padded", Texts.prose(note.text())));
  }
}
