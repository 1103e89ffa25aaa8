package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.evidence.Evidence;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.records.Reads;
import org.countersign.app.run.RunLog;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Eyes;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.flow.Progress;
import org.countersign.core.records.Read.What;
import org.countersign.core.request.InboxItem;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskPage;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.task.Unmet;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** What can be read about tasks. */
@Service
public final class Tasks {
  private static final int LARGEST_PAGE = 200;

  private final Database database;
  private final Ledger ledger;
  private final Evidence evidence;
  private final TaskViews views;

  @Inject
  Tasks(Database database, Ledger ledger, Evidence evidence, TaskViews views) {
    this.database = database;
    this.ledger = ledger;
    this.evidence = evidence;
    this.views = views;
  }

  /** Newest first, in the given states or, if there are none, in any. */
  public TaskPage list(
      Caller caller, String teamName, Set<TaskState> states, @Nullable String after, int limit) {
    return search(caller, teamName, TaskFilter.ALL.in(states), after, limit);
  }

  public TaskPage search(
      Caller caller, String teamName, TaskFilter filter, @Nullable String after, int limit) {
    int size = Math.clamp(limit, 1, LARGEST_PAGE);
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Reads.note(tx, caller, What.TASK_LIST, team, "");
          List<TaskRow> rows = TaskSearch.rows(tx, team, caller, filter, after, size + 1);
          List<TaskView> page =
              rows.stream().limit(size).map(row -> views.of(tx, Task.of(tx, team, row))).toList();
          return new TaskPage(page, rows.size() > size ? page.getLast().id() : null);
        });
  }

  /** The newest that match, in one query. */
  public List<TaskLine> lines(Caller caller, String teamName, TaskFilter filter, int most) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Reads.note(tx, caller, What.TASK_LIST, team, "");
          String name = Access.row(tx, team).name();
          return TaskSearch.lines(
              tx, team, name, TaskSearch.rows(tx, team, caller, filter, null, most));
        });
  }

  public TaskView get(Caller caller, String team, String id) {
    return database.call(
        caller.organisation(), tx -> views.of(tx, Task.read(tx, caller, team, id, What.TASK)));
  }

  /** The task's chain in the ledger. */
  public List<StepView> steps(Caller caller, String team, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.read(tx, caller, team, id, What.TASK);
          return ledger.chain(tx, task.team(), task.row().chain()).stream()
              .map(entry ->
                  new StepView(
                      entry.index(),
                      entry.kind(),
                      People.nameOf(tx, entry.actor()),
                      Steps.tell(entry),
                      entry.time()))
              .toList();
        });
  }

  public LogPage logs(Caller caller, String team, String id, long after) {
    return database.call(
        caller.organisation(),
        tx -> RunLog.page(tx, Task.read(tx, caller, team, id, What.LOG).row().id(), after));
  }

  /** The evidence file of a merged task. */
  public String evidence(Caller caller, String team, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.read(tx, caller, team, id, What.EVIDENCE);
          return evidence.write(
              tx, task.team(), Access.row(tx, task.team()).name(), task.row().name());
        });
  }

  /** The higher of the class that it was submitted under and its repository's of today. */
  public DataClass dataClassOf(Caller caller, String team, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.find(tx, caller, team, id);
          return Stream.concat(
                  Stream.of(task.repository(tx)),
                  Access.row(tx, task.team()).policy().repositories().stream()
                      .filter(each -> each.name().equalsIgnoreCase(task.row().repository())))
              .map(task.row().choices()::dataIn)
              .max(Comparator.naturalOrder())
              .orElseThrow();
        });
  }

  /** The task's id as the ledger spells it. */
  public static String nameOf(Tx tx, TeamId team, String id) {
    return Task.find(tx, team, id).row().name();
  }

  public static CommitId headOf(Tx tx, TeamId team, String id) {
    return Task.find(tx, team, id).requireHead();
  }

  /** The team's tasks that wait for this person. */
  public static List<InboxItem> waiting(
      Tx tx, TeamId team, String teamName, Standing standing, String person, Instant now) {
    List<InboxItem> items = new ArrayList<>();
    for (Task task :
        Task.inStates(
            tx,
            team,
            EnumSet.of(
                TaskState.READY,
                TaskState.QUESTION,
                TaskState.BLOCKED,
                TaskState.LIMITED,
                TaskState.HALTED))) {
      TaskRow row = task.row();
      List<TaskAction> actions = task.interpreter().actions(row.progress());
      InboxItem.Need need =
          actions.contains(TaskAction.APPROVE)
              ? InboxItem.Need.APPROVE_TASK
              : actions.contains(TaskAction.ANSWER)
                  ? InboxItem.Need.ANSWER_TASK
                  : actions.contains(TaskAction.RETRY) ? InboxItem.Need.UNBLOCK_TASK : null;
      boolean theirs =
          need == InboxItem.Need.APPROVE_TASK
              ? mayApprove(standing, person, team, row)
              : steers(standing, person, row)
                  && !awaitsWaiver(standing, row, now)
                  && !awaitsAnswer(standing, row, now);
      if (Alarms.alarmOf(task).isPresent() && standing.roster().has(person, TeamRole.APPROVER)) {
        items.add(
            new InboxItem(
                InboxItem.Need.UNBLOCK_TASK,
                teamName,
                row.name(),
                row.objective(),
                row.updatedAt()));
      } else if (need != null && theirs) {
        items.add(
            new InboxItem(
                need,
                teamName,
                row.name(),
                row.objective(),
                row.updatedAt(),
                need == InboxItem.Need.APPROVE_TASK ? securityNote(row.progress()) : null));
      }
    }
    return items;
  }

  private static @Nullable String securityNote(Progress progress) {
    SecurityCase security = progress.security();
    return security == null || security.calledFor().isEmpty()
        ? null
        : security.note(progress.current());
  }

  public static boolean isSteeredBy(
      Tx tx, TeamId team, String id, Standing standing, String person) {
    return steers(standing, person, Task.find(tx, team, id).row());
  }

  private static boolean steers(Standing standing, String person, TaskRow row) {
    return standing.roster().has(person, TeamRole.LEAD)
        || (standing.roster().has(person, TeamRole.MEMBER)
            && People.idOf(person).filter(row.submittedBy()::equals).isPresent());
  }

  private static boolean mayApprove(Standing standing, String person, TeamId team, TaskRow row) {
    GateResult gate = row.progress().gate();
    boolean approver = standing.roster().has(person, TeamRole.APPROVER);
    boolean overrules = row.progress().securityStage() == SecurityCase.Stage.HALTED;
    if (!approver || gate == null || (gate.trustRootsChanged().isEmpty() && !overrules)) {
      return approver;
    }
    String submitter = new Caller(team.organisation(), row.submittedBy()).actor();
    Act.Approve approve =
        new Act.Approve(Subject.TEAM, gate.commit(), List.of(submitter), true, 0, null);
    return Eyes.on(standing, approve, person).isPresent();
  }

  private static boolean awaitsAnswer(Standing standing, TaskRow row, Instant now) {
    return Optional.ofNullable(row.progress().awaitedRequest())
        .flatMap(standing::request)
        .filter(request -> request.state(now) == Request.State.PENDING)
        .isPresent();
  }

  /** Then it is the approvers' turn, and their inbox has the request. */
  private static boolean awaitsWaiver(Standing standing, TaskRow row, Instant now) {
    Unmet unmet = row.progress().waivable().orElse(null);
    return unmet != null
        && standing.requests().stream()
            .anyMatch(request ->
                request.terms() instanceof Terms.Waiver waiver
                    && row.name().equals(waiver.task())
                    && waiver.check() == unmet.check()
                    && (waiver.commit() == null || waiver.commit().equals(unmet.commit()))
                    && request.state(now) == Request.State.PENDING);
  }
}
