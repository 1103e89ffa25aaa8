package org.countersign.console.board;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import java.time.Instant;
import java.util.Objects;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** As much of a task as the board shows. */
record TaskCard(
    String address,
    String id,
    TaskState state,
    String objective,
    String reason,
    String repository,
    Instant updatedAt) {

  static TaskCard of(TaskView task) {
    return new TaskCard(
        Links.task(task),
        task.id(),
        task.state(),
        task.objective(),
        Objects.requireNonNullElse(task.question(), task.reason()),
        task.repository(),
        task.updatedAt());
  }

  Component draw() {
    Anchor card =
        new Anchor(
            address,
            Boxes.div("row spread", Texts.span("task-id", id), Tone.badge(state)),
            Texts.span("card-title clamp", objective.replaceAll("\\s+", " ")),
            Texts.span("hint clamp", reason.replaceAll("\\s+", " ")),
            Boxes.div("facts", Texts.span("repository", repository), Times.of(updatedAt)));
    card.addClassName("card");
    return card;
  }
}
