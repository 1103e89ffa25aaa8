package org.countersign.app.api;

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
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.task.Choosing;
import org.countersign.core.decision.DecisionView;
import org.jspecify.annotations.Nullable;

/** Choices among options. */
@Service
@Path("teams/{team}/decisions")
@Produces(MediaType.APPLICATION_JSON)
public final class DecisionResource {
  public record DecisionList(List<DecisionView> decisions) {}

  /** An option's number from 1, words of one's own, or both. */
  public record DecisionChoice(@Nullable Integer option, @Nullable String text) {}

  private final DecisionViews views;
  private final Choosing choosing;

  @Inject
  DecisionResource(DecisionViews views, Choosing choosing) {
    this.views = views;
    this.choosing = choosing;
  }

  @GET
  @Summary(
      "Decisions, newest first: with `open` all that wait, or else a page. `after` takes the last id of the page before.")
  public DecisionList listDecisions(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("open") boolean open,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("50") int limit) {
    return new DecisionList(
        open
            ? views.open(caller(context), team)
            : views.page(caller(context), team, after.isEmpty() ? null : after, limit));
  }

  @GET
  @Path("{id}")
  @Summary("One decision.")
  public DecisionView getDecision(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return views.get(caller(context), team, id);
  }

  @GET
  @Path("{id}/history")
  @Summary("The decision's ledger entries, as sentences.")
  public TaskResource.StepList getDecisionHistory(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return new TaskResource.StepList(views.history(caller(context), team, id));
  }

  @POST
  @Path("{id}/choose")
  @Summary("Decides, by an option's number or in words. A worker that asked goes on.")
  public DecisionView chooseOption(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      DecisionChoice body) {
    return choosing.choose(caller(context), team, id, body.option(), body.text());
  }
}
