package org.countersign.console.task;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.core.task.NotesView.Note;
import org.countersign.core.task.NotesView.State;

/** Whether the repository has the task's evidence. */
final class NotePanel {
  private NotePanel() {}

  static Component of(Note note, boolean lead, Runnable push) {
    String state =
        switch (note.state()) {
          case STORED -> t("The repository has this evidence, as a git note.");
          case WAITING -> t("This evidence is on its way into the repository.");
          case NONE -> t("This task was merged before the repository took evidence.");
          case FAILED ->
              t("The note could not be pushed, and will be tried again. The merge stands.");
        };
    Section panel = Boxes.panel(t("Evidence in the repository"), new Paragraph(state));
    if (note.problem() != null) {
      panel.add(Texts.block(note.problem()));
    }
    if (lead && (note.state() == State.NONE || note.state() == State.FAILED)) {
      panel.add(Boxes.row(Boxes.primary(t("Push all missing notes"), push)));
    }
    return panel;
  }
}
