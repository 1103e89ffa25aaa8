package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.quarantine.Threads;
import org.countersign.core.quarantine.ThreadView;

/** The envelopes that answer one another. */
@Service
@Path("teams/{team}/threads")
@Produces(MediaType.APPLICATION_JSON)
public final class ThreadResource {
  private final Threads threads;

  @Inject
  ThreadResource(Threads threads) {
    this.threads = threads;
  }

  @GET
  @Summary("The threads with peers, the latest first.")
  public ThreadView.ThreadList listThreads(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("before") @DefaultValue("") String before) {
    return threads.list(caller(context), team, before);
  }

  @GET
  @Path("{id}")
  @Summary("The thread that an envelope is in, with both directions and their receipts.")
  public ThreadView getThread(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return threads.get(caller(context), team, id);
  }
}
