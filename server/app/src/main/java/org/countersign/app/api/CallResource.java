package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.task.HeldCalls;
import org.countersign.core.guard.CallView;

/** The tool calls that the guard holds. */
@Service
@Path("teams/{team}/calls")
@Produces(MediaType.APPLICATION_JSON)
public final class CallResource {
  private final HeldCalls calls;

  @Inject
  CallResource(HeldCalls calls) {
    this.calls = calls;
  }

  @GET
  @Summary("The tool calls that wait for a person. A task's `calls` has the decided ones too.")
  public CallView.CallList listCalls(
      @Context SecurityContext context, @PathParam("team") String team) {
    return calls.waiting(caller(context), team);
  }

  @POST
  @Path("{id}/allow")
  @Summary("Lets this one call run.")
  public CallView allowCall(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return calls.allow(caller(context), team, id);
  }

  @POST
  @Path("{id}/deny")
  @Summary("Tells the bot that it may not make this call. Its run goes on.")
  public CallView denyCall(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return calls.deny(caller(context), team, id);
  }
}
