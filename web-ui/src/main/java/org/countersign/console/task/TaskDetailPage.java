package org.countersign.console.task;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.handoff.Results;
import org.countersign.app.memory.Memory;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Accesses;
import org.countersign.app.task.Alarms;
import org.countersign.app.task.Attempts;
import org.countersign.app.task.EvidenceNotes;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.task.TaskFiles;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.Waivers;
import org.countersign.app.team.Teams;
import org.countersign.console.decision.DecisionsPage;
import org.countersign.console.handoff.HandedNotice;
import org.countersign.console.memory.LinkedPanel;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.HaltTarget;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.request.Asked;
import org.countersign.console.run.RunList;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.request.ApprovalView;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.RosterView;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.NotesView;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** One task: what needs the person first, then the work, and beside it the decision. */
@Dependent
@Route(value = "teams/:team/tasks/:id", layout = Frame.class)
public final class TaskDetailPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int NEWEST_REQUESTS = 10;

  private final Teams teams;
  private final Tasks tasks;
  private final TaskCommits commits;
  private final Requests requests;
  private final Rosters rosters;
  private final Attempts attempts;
  private final Alarms alarms;
  private final Memory memory;
  private final TaskFiles files;
  private final HeldCalls heldCalls;
  private final DecisionViews decisions;
  private final Results results;
  private final EvidenceNotes notes;
  private final TaskDesk.Acts acts;
  private List<HaltTarget> haltTargets = List.of();

  @Inject
  TaskDetailPage(
      Teams teams,
      Tasks tasks,
      TaskCommits commits,
      Requests requests,
      Rosters rosters,
      HeldCalls heldCalls,
      DecisionViews decisions,
      Steering steering,
      TaskApprovals approvals,
      Waivers waivers,
      Clearances clearances,
      Accesses accesses,
      Alarms alarms,
      Memory memory,
      TaskFiles files,
      Results results,
      EvidenceNotes notes,
      Attempts attempts) {
    this.notes = notes;
    this.results = results;
    this.alarms = alarms;
    this.files = files;
    this.memory = memory;
    this.attempts = attempts;
    this.teams = teams;
    this.tasks = tasks;
    this.commits = commits;
    this.requests = requests;
    this.rosters = rosters;
    this.heldCalls = heldCalls;
    this.decisions = decisions;
    acts = new TaskDesk.Acts(steering, approvals, waivers, clearances, accesses);
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    haltTargets = List.of();
    Caller caller = SignedIn.caller();
    TaskView opened = tasks.get(caller, parameter(event, "team"), parameter(event, "id"));
    String team = opened.team();
    String id = opened.id();
    TaskDesk desk = new TaskDesk(caller, team, id, acts, this::refreshAll);
    RosterView roster = rosters.get(caller, team);
    boolean lead =
        SignedIn.has(TeamRole.LEAD, roster)
            || (SignedIn.has(TeamRole.MEMBER, roster)
                && roster.members().stream()
                    .anyMatch(one ->
                        one.id().equals(caller.person())
                            && one.name().equals(opened.submittedBy())));
    haltTargets =
        List.of(
            new HaltTarget(Halt.Scope.TASK, id),
            new HaltTarget(Halt.Scope.REPOSITORY, opened.repository()));

    TaskHeading heading = new TaskHeading(opened);
    WayOn wayOn = new WayOn(desk, lead);
    Attention attention = new Attention(desk);
    ScanNotice scan = new ScanNotice(desk, alarms, SignedIn.has(TeamRole.APPROVER, roster));
    HostsNotice hosts = new HostsNotice(desk);
    CallsNotice calls = new CallsNotice(desk, heldCalls, roster);
    DangersNotice dangers = new DangersNotice();
    TaskDocuments documents = new TaskDocuments(files, caller, team, id);
    boolean kept = teams.get(caller, team).kept().contains(opened.repository());
    boolean prose = kept || opened.briefClass().equals("document");
    ShownCommit shown =
        new ShownCommit(
            () -> commits.diff(caller, team, id), prose ? documents : null, this::refresh);
    Live<String> summary =
        new Live<>("summary", text -> Boxes.panel("Worker's summary", Texts.prose(text)));
    Live<DecisionView> choices = new Live<>("items", DecisionsPage::row);
    Section choicesPanel = Boxes.panel("Decisions", choices);
    Checks checks = new Checks();
    SecurityPanel security = new SecurityPanel();
    RunList runs =
        new RunList(
            after -> tasks.logs(caller, team, id, after),
            t("For all of it, run: %s", desk.command("logs")),
            run -> attempts.launch(caller, team, id, run.toString()));
    Section runsPanel = record(t("Runs and logs"), runs);
    boolean endsInCommit =
        opened.flow() == null
            || opened.flow().steps().stream().anyMatch(step -> step.kind().equals("publish"));
    Section changes = Boxes.panel(prose ? t("Result") : t("Changes"), shown);
    changes.setVisible(endsInCommit);
    Decision decision = new Decision(desk, endsInCommit, lead, kept);
    Live<Delivery> evidence =
        new Live<>(
            "evidence",
            delivery ->
                EvidencePanel.of(
                    desk,
                    delivery,
                    () -> tasks.evidence(caller, team, id),
                    () -> teams.ledgerKey(caller, team)));
    Runnable pushNotes =
        () -> {
          notes.push(caller, team, false);
          refreshAll();
        };
    Live<NotesView.Note> note =
        new Live<>(
            "evidence", each -> NotePanel.of(each, SignedIn.has(TeamRole.LEAD, roster), pushNotes));
    Live<HandedNotice.Shown> handed =
        new Live<>(
            "handed",
            new HandedNotice(results, caller, team, SignedIn.has(TeamRole.LEAD, roster))::draw);
    Timeline steps = new Timeline(team);
    FlowPanel flow = new FlowPanel();

    add(
        heading,
        shown.notice(),
        scan,
        calls,
        wayOn,
        dangers,
        attention,
        hosts,
        Boxes.div(
            "task",
            Boxes.div(
                "stack work",
                choicesPanel,
                summary,
                security,
                changes,
                documents.attachments(),
                checks,
                flow.notes(),
                calls.history(),
                runsPanel,
                LinkedPanel.folded(team, () -> memory.links(caller, team, id)),
                record(t("Brief"), Texts.block(opened.brief()))),
            Boxes.div(
                "stack side", handed, evidence, note, decision, flow, record(t("Steps"), steps))));
    keepFresh(() -> {
      TaskView task = tasks.get(caller, team, id);
      ApprovalView approval =
          task.actions().contains(TaskAction.APPROVE)
              ? acts.approvals().terms(caller, team, id)
              : null;
      heading.show(task);
      List<RequestView> about = requestsAbout(caller, task);
      wayOn.show(task, approval, about);
      hosts.show(task, about);
      dangers.show(task, about);
      attention.show(task);
      scan.show(task);
      calls.show(task);
      summary.show(summaryOf(task));
      shown.follow(task);
      choices.showAll(decisions.ofTask(caller, task));
      choicesPanel.setVisible(choices.isVisible());
      checks.show(task);
      flow.show(task);
      handed.show(HandedNotice.Shown.of(task));
      security.show(task);
      decision.show(task, approval, shown.ifHead());
      evidence.show(task.state() == TaskState.MERGED ? task.delivery() : null);
      note.show(
          task.state() == TaskState.MERGED ? notes.ofTask(caller, team, id).orElse(null) : null);
      steps.show(tasks.steps(caller, team, id));
      runs.show(task.runs());
      runsPanel.setVisible(runs.isVisible());
    });
    return id + " · " + team;
  }

  @Override
  protected List<HaltTarget> haltTargets() {
    return haltTargets;
  }

  /** On a narrow screen, these come after the decision. */
  private static Section record(String title, Component content) {
    Section panel = Boxes.panel(title, content);
    panel.addClassName("record");
    return panel;
  }

  private List<RequestView> requestsAbout(Caller caller, TaskView task) {
    if (task.state().isFinal()) {
      return List.of();
    }
    return requests
        .matching(
            caller,
            task.team(),
            terms -> Asked.task(terms).filter(task.id()::equals).isPresent(),
            false,
            NEWEST_REQUESTS)
        .requests();
  }

  /** The summary, unless it only repeats why the task stands where it does. */
  private static @Nullable String summaryOf(TaskView task) {
    String summary = task.summary();
    return summary == null || summary.isBlank() || summary.equals(task.reason()) ? null : summary;
  }
}
