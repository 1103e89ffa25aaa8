package org.countersign.console.board;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.decision.Ballot;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;

/** Draws a task on the board. */
final class TaskCard {
  private TaskCard() {}

  static Component of(TaskLine task) {
    String reason =
        task.state() == TaskState.QUESTION
            ? Ballot.read(task.reason()).text()
            : told(task.reason());
    Anchor card =
        new Anchor(
            Links.task(task.team(), task.id()),
            Boxes.div(
                "row spread",
                Texts.span("task-id", task.id()),
                task.callWaits() ? Tone.WARNING.badge("To decide") : Tone.badge(task.state())),
            Texts.span("card-title clamp", task.objective().replaceAll("\\s+", " ")),
            Texts.span("hint clamp", reason.replaceAll("\\s+", " ")),
            Boxes.div(
                "facts", Texts.span("repository", task.repository()), Times.of(task.updatedAt())));
    card.addClassName("card");
    return card;
  }
}
