package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.guard.CallView;
import org.countersign.core.task.PullRequestView;
import org.countersign.core.task.QueueWait;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** What the task is, where it stands, and why. */
final class TaskHeading extends Div {
  private static final long serialVersionUID = 1L;

  private record Standing(TaskState state, String reason) {}

  private final Live<Standing> standing = new Live<>("standing", TaskHeading::draw);

  private final Live<PullRequestView> pullRequest = new Live<>("pull-request", TaskHeading::link);

  TaskHeading(TaskView task) {
    addClassNames("stack", "tight", "task-heading");
    H1 objective = new H1(Texts.lines(task.objective().strip()));
    objective.addClassName("clamp");
    standing.getElement().setAttribute("role", "status");
    add(
        Boxes.div(
            "facts",
            Texts.span("task-id", task.id()),
            Texts.span(
                "repository",
                task.grant() == null
                    ? task.repository()
                    : t("%s, under the grant %s", task.repository(), task.grant())),
            Texts.span("class", task.briefClass()),
            Texts.span("person", t("from %s", task.submittedBy())),
            Times.of(task.createdAt()),
            pullRequest),
        objective,
        standing);
  }

  void show(TaskView task) {
    pullRequest.show(task.pullRequest());
    // The question has a box of its own, just below.
    String reason =
        task.reason().equals(task.question()) ? "It waits for your answer." : task.reason();
    QueueWait waiting = task.waiting();
    if (waiting != null) {
      reason = waiting.reason();
    }
    if (task.calls().stream().anyMatch(CallView::waits)) {
      reason = "A tool call waits for a decision.";
    }
    standing.show(
        new Standing(task.state(), WayOn.isResumable(task) ? "A halt stopped it." : reason));
  }

  private static Component link(PullRequestView pull) {
    String name = t("Pull request %s", String.valueOf(pull.number()));
    if (pull.url() == null) {
      return new Span(name);
    }
    Anchor link = new Anchor(pull.url(), name);
    link.setTarget("_blank");
    link.getElement().setAttribute("rel", "noopener noreferrer");
    return link;
  }

  private static Component draw(Standing standing) {
    return new Div(Tone.badge(standing.state()), Texts.prose(told(standing.reason())));
  }
}
