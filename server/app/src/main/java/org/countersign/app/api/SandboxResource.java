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
import org.countersign.app.sandbox.TeamSandboxes;
import org.countersign.core.sandbox.SandboxesView;
import org.countersign.core.sandbox.StorageView;

/** A team's sandboxes and kept storage. */
@Service
@Path("teams/{team}/sandboxes")
@Produces(MediaType.APPLICATION_JSON)
public final class SandboxResource {
  private final TeamSandboxes sandboxes;

  @Inject
  SandboxResource(TeamSandboxes sandboxes) {
    this.sandboxes = sandboxes;
  }

  @GET
  @Summary("The ceilings over the team, and the sandbox that each bot gets under them.")
  public SandboxesView getSandboxes(
      @Context SecurityContext context, @PathParam("team") String team) {
    return sandboxes.get(caller(context), team);
  }

  @GET
  @Path("storage")
  @Summary("The team's kept storage.")
  public StorageView.Listing listStorage(
      @Context SecurityContext context, @PathParam("team") String team) {
    return sandboxes.storage(caller(context), team);
  }

  @POST
  @Path("storage/clear")
  @Summary("Deletes a bot's own storage, or with task a shared one. Answers with what was cleared.")
  public StorageView.Listing clearStorage(
      @Context SecurityContext context, @PathParam("team") String team, StorageView.Choice body) {
    return sandboxes.clear(caller(context), team, body);
  }
}
