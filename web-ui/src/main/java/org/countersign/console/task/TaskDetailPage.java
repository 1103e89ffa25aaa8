package org.countersign.console.task;

import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.run.RunList;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Named;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** One task: what needs the person first, then the work, and beside it the decision. */
@Dependent
@Route(value = "teams/:team/tasks/:id", layout = Frame.class)
public final class TaskDetailPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Teams teams;
  private final Tasks tasks;
  private final TaskCommits commits;
  private final Steering steering;
  private final TaskApprovals approvals;

  @Inject
  TaskDetailPage(
      Teams teams, Tasks tasks, TaskCommits commits, Steering steering, TaskApprovals approvals) {
    this.approvals = approvals;
    this.teams = teams;
    this.tasks = tasks;
    this.commits = commits;
    this.steering = steering;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TaskView opened = tasks.get(caller, parameter(event, "team"), parameter(event, "id"));
    String team = opened.team();
    String id = opened.id();
    TaskDesk desk = new TaskDesk(caller, team, id, steering, approvals, this::refresh);

    TaskHeading heading = new TaskHeading(opened);
    Attention attention = new Attention(desk);
    ShownCommit shown = new ShownCommit(() -> commits.diff(caller, team, id), this::refresh);
    Live<String> summary =
        new Live<>("summary", text -> Boxes.panel("Worker's summary", Texts.prose(text)));
    Checks checks = new Checks();
    RunList runs =
        new RunList(
            after -> tasks.logs(caller, team, id, after),
            "For all of it, run: " + desk.command("logs"));
    Section runsPanel = Boxes.panel("Runs and logs", runs);
    boolean endsInCommit =
        Named.parse(BriefClass.class, opened.briefClass()).map(BriefClass::writes).orElse(true);
    Section changes = Boxes.panel("Changes", shown);
    changes.setVisible(endsInCommit);
    Decision decision = new Decision(desk, endsInCommit);
    Live<Delivery> evidence =
        new Live<>(
            "evidence",
            delivery ->
                EvidencePanel.of(
                    desk,
                    delivery,
                    () -> tasks.evidence(caller, team, id),
                    () -> teams.ledgerKey(caller, team)));
    Timeline steps = new Timeline();

    add(
        heading,
        shown.notice(),
        attention,
        Boxes.div(
            "task",
            Boxes.div(
                "stack work",
                summary,
                changes,
                checks,
                runsPanel,
                Boxes.panel("Brief", Texts.block(opened.brief()))),
            Boxes.div("stack side", evidence, decision, Boxes.panel("Steps", steps))));
    keepFresh(() -> {
      TaskView task = tasks.get(caller, team, id);
      heading.show(task);
      attention.show(task);
      summary.show(summaryOf(task));
      shown.follow(task.head());
      checks.show(task);
      decision.show(task, shown.ifHead());
      evidence.show(task.state() == TaskState.MERGED ? task.delivery() : null);
      steps.show(tasks.steps(caller, team, id));
      runs.show(task.runs());
      runsPanel.setVisible(runs.isVisible());
    });
    return id + " · " + team;
  }

  /** The summary, unless it only repeats why the task stands where it does. */
  private static @Nullable String summaryOf(TaskView task) {
    String summary = task.summary();
    return summary == null || summary.isBlank() || summary.equals(task.reason()) ? null : summary;
  }
}
