package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.task.Alarms;
import org.countersign.app.task.Attempts;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.task.TaskFiles;
import org.countersign.app.task.Tasks;
import org.countersign.core.Named;
import org.countersign.core.file.NewFile;
import org.countersign.core.request.ApprovalView;
import org.countersign.core.task.Diff;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskPage;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Tasks. */
@Service
@Path("teams/{team}/tasks")
@Produces(MediaType.APPLICATION_JSON)
public final class TaskResource {

  /**
   * {@code file} names the brief in errors. With {@code awaitAccess}, it waits for its Egress.
   * {@code falseAlarm} is an approver's reason to exempt what the scanner finds in a text.
   */
  public record Submission(
      String brief,
      @Nullable String file,
      @Nullable Boolean awaitAccess,
      @Nullable String falseAlarm,
      @Nullable List<NewFile> attachments) {
    public Submission(String brief, @Nullable String file) {
      this(brief, file, null, null, null);
    }
  }

  public record StepList(List<StepView> steps) {}

  public record Approval(String commit, @Nullable String signature, @Nullable String overrule) {}

  public record Changes(String message, @Nullable String falseAlarm) {}

  public record Answer(String text, @Nullable String falseAlarm) {}

  /** With {@code halt}, it counts only for the findings of that halt. */
  public record FalseAlarm(@Nullable String reason, @Nullable String halt) {}

  private final Tasks tasks;
  private final TaskFiles files;
  private final Steering steering;
  private final TaskCommits commits;
  private final TaskApprovals approvals;
  private final Attempts attempts;
  private final Alarms alarms;

  @Inject
  TaskResource(
      Tasks tasks,
      TaskFiles files,
      Steering steering,
      TaskCommits commits,
      TaskApprovals approvals,
      Attempts attempts,
      Alarms alarms) {
    this.alarms = alarms;
    this.attempts = attempts;
    this.tasks = tasks;
    this.files = files;
    this.steering = steering;
    this.commits = commits;
    this.approvals = approvals;
  }

  @POST
  @Summary("Submits a brief.")
  public TaskView submitTask(
      @Context SecurityContext context, @PathParam("team") String team, Submission body) {
    return files.submit(
        caller(context),
        team,
        body.brief(),
        Objects.requireNonNullElse(body.file(), "brief"),
        Boolean.TRUE.equals(body.awaitAccess()),
        body.falseAlarm(),
        Objects.requireNonNullElse(body.attachments(), List.of()));
  }

  @GET
  @Summary(
      "Tasks, newest first. `state` takes several, with commas; `search` an id or words of the brief; `after` a page's `next`.")
  public TaskPage listTasks(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("state") @DefaultValue("") String states,
      @QueryParam("search") @DefaultValue("") String search,
      @QueryParam("repository") @DefaultValue("") String repository,
      @QueryParam("mine") boolean mine,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("50") int limit) {
    Set<TaskState> wanted =
        Stream.of(states.split(",", -1))
            .filter(word -> !word.isBlank())
            .map(TaskResource::state)
            .collect(Collectors.toSet());
    return tasks.search(
        caller(context),
        team,
        new TaskFilter(wanted, search, repository, mine),
        after.isEmpty() ? null : after,
        limit);
  }

  private static TaskState state(String word) {
    return Named.parse(TaskState.class, word.strip())
        .orElseThrow(
            () -> JsonBodies.bad("There is no state '%s'.".formatted(Printable.clip(word, 80))));
  }

  @GET
  @Path("{id}")
  @Summary("One task.")
  public TaskView getTask(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return tasks.get(caller(context), team, id);
  }

  @GET
  @Path("{id}/steps")
  @Summary("The task's ledger entries, as sentences.")
  public StepList getSteps(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return new StepList(tasks.steps(caller(context), team, id));
  }

  @GET
  @Path("{id}/logs")
  @Summary("The output of the task's runs after a position.")
  public LogPage getLogs(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("after") long after) {
    return tasks.logs(caller(context), team, id, after);
  }

  @GET
  @Path("{id}/runs/{run}/launch")
  @Summary("The arguments and the prompt that a run was started with, masked.")
  public LaunchView getLaunch(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @PathParam("run") String run) {
    return attempts.launch(caller(context), team, id, run);
  }

  @GET
  @Path("{id}/diff")
  @Summary("What the head changes against the base.")
  public Diff getDiff(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return commits.diff(caller(context), team, id);
  }

  @GET
  @Path("{id}/bundle")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Summary("A git bundle with the head as the branch countersign/ID. It needs the base.")
  public StreamingOutput getBundle(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return commits.bundle(caller(context), team, id)::accept;
  }

  @GET
  @Path("{id}/evidence")
  @Summary("The evidence file of a merged task.")
  public byte[] getEvidence(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return tasks.evidence(caller(context), team, id).getBytes(UTF_8);
  }

  @POST
  @Path("{id}/approve")
  @Summary(
      "Approves that commit. The task is running until the merge has an outcome. `overrule` is the reason to pass a security HALT.")
  public TaskView approveTask(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Approval body) {
    return approvals.approve(
        caller(context), team, id, body.commit(), body.signature(), body.overrule());
  }

  @GET
  @Path("{id}/approval")
  @Summary("What the caller's approval of the head takes, and the statement to sign.")
  public ApprovalView getApprovalTerms(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return approvals.terms(caller(context), team, id);
  }

  @POST
  @Path("{id}/changes")
  @Summary("Sends the task back to the worker.")
  public TaskView requestChanges(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Changes body) {
    return steering.requestChanges(caller(context), team, id, body.message(), body.falseAlarm());
  }

  @POST
  @Path("{id}/answer")
  @Summary("Answers the worker's question.")
  public TaskView answerTask(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Answer body) {
    return steering.answer(caller(context), team, id, body.text(), body.falseAlarm());
  }

  @POST
  @Path("{id}/false-alarm")
  @Summary("Exempts what the scanner halted the task for, retracts that halt, and goes on.")
  public TaskView dismissAlarm(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      FalseAlarm body) {
    return alarms.dismiss(caller(context), team, id, body.halt(), body.reason());
  }

  @POST
  @Path("{id}/send-back")
  @Summary("Retracts the scanner's halt, and has the worker take the findings out.")
  public TaskView sendBack(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return alarms.sendBack(caller(context), team, id);
  }

  @POST
  @Path("{id}/cancel")
  @Summary("Stops the task, and keeps what it has.")
  public TaskView cancelTask(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return steering.cancel(caller(context), team, id);
  }

  @POST
  @Path("{id}/retry")
  @Summary("Goes on from where the task stopped, under the team's current policy.")
  public TaskView retryTask(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("keep_rounds") boolean keepRounds) {
    return steering.retry(caller(context), team, id, keepRounds);
  }
}
