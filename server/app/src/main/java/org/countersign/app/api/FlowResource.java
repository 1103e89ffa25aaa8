package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.team.Repertoires;
import org.countersign.core.pack.RepertoireView;

/** A team's classes and flows. */
@Service
@Path("teams/{team}/flows")
@Produces(MediaType.APPLICATION_JSON)
public final class FlowResource {
  private final Repertoires repertoires;

  @Inject
  FlowResource(Repertoires repertoires) {
    this.repertoires = repertoires;
  }

  @GET
  @Summary(
      "The classes that a brief can name and their flows: the pack's, and those of the team file.")
  public RepertoireView listFlows(
      @Context SecurityContext context, @PathParam("team") String team) {
    return repertoires.of(caller(context), team);
  }
}
