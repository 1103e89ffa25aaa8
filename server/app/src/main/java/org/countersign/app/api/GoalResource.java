package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.goal.Goals;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Sizing;
import org.jspecify.annotations.Nullable;

/**
 * Goals. In each body, {@code falseAlarm} is an approver's reason to exempt what the scanner finds.
 */
@Service
@Path("teams/{team}/goals")
@Produces(MediaType.APPLICATION_JSON)
public final class GoalResource {

  public record WorkToClassify(String text) {}

  public record NewGoal(
      String text,
      @Nullable String repository,
      @Nullable Boolean split,
      @Nullable String falseAlarm) {}

  public record GoalYes(String seen, @Nullable String falseAlarm) {}

  public record GoalPlan(String plan, @Nullable String falseAlarm) {}

  public record GoalWish(@Nullable String message, @Nullable String falseAlarm) {}

  private final Goals goals;
  private final GoalSteering steering;

  @Inject
  GoalResource(Goals goals, GoalSteering steering) {
    this.goals = goals;
    this.steering = steering;
  }

  @POST
  @Path("classify")
  @Summary("Proposes one brief or a goal for a text, with reasons. It stores nothing.")
  public Sizing classifyWork(
      @Context SecurityContext context, @PathParam("team") String team, WorkToClassify body) {
    return goals.classify(caller(context), team, body.text());
  }

  @POST
  @Summary(
      "Proposes a goal, and starts nothing. With `split`, the text is one brief, to be done in sequential parts.")
  public GoalView proposeGoal(
      @Context SecurityContext context, @PathParam("team") String team, NewGoal body) {
    return steering.propose(
        caller(context),
        team,
        body.text(),
        body.repository(),
        Boolean.TRUE.equals(body.split()),
        body.falseAlarm());
  }

  @GET
  @Summary(
      "Goals, newest first. `open` leaves out those that have ended, and `after` takes a page's `next`.")
  public GoalView.Page listGoals(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("open") boolean open,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("50") int limit) {
    return goals.list(caller(context), team, open, after.isEmpty() ? null : after, limit);
  }

  @GET
  @Path("{id}")
  @Summary("One goal.")
  public GoalView getGoal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return goals.get(caller(context), team, id);
  }

  @POST
  @Path("{id}/yes")
  @Summary("Leaves the phase, if `seen` is still the goal's. It submits the tasks of the next one.")
  public GoalView agreeToGoal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      GoalYes body) {
    return steering.agree(caller(context), team, id, body.seen(), body.falseAlarm());
  }

  @PUT
  @Path("{id}/plan")
  @Summary(
      "Replaces the plan, and cancels the goal's unfinished tasks. One with problems is kept, and cannot be agreed to.")
  public GoalView planGoal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      GoalPlan body) {
    return steering.plan(caller(context), team, id, body.plan(), body.falseAlarm());
  }

  @POST
  @Path("{id}/replan")
  @Summary("Has the planner draft another plan, and cancels the goal's unfinished tasks.")
  public GoalView replanGoal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      GoalWish body) {
    return steering.replan(caller(context), team, id, body.message(), body.falseAlarm());
  }

  @POST
  @Path("{id}/cancel")
  @Summary("Gives the goal up, and cancels its unfinished tasks.")
  public GoalView cancelGoal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return steering.cancel(caller(context), team, id);
  }
}
