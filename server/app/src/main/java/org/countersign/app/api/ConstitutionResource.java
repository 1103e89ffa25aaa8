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
import org.countersign.app.team.Constitutions;
import org.countersign.core.pack.Constitution;

/** What a team's bots are told first. */
@Service
@Path("teams/{team}/constitution")
@Produces(MediaType.APPLICATION_JSON)
public final class ConstitutionResource {
  private final Constitutions constitutions;

  @Inject
  ConstitutionResource(Constitutions constitutions) {
    this.constitutions = constitutions;
  }

  @GET
  @Summary("The constitution, and the rules that the team file adds to it.")
  public Constitution getConstitution(
      @Context SecurityContext context, @PathParam("team") String team) {
    return constitutions.of(caller(context), team);
  }
}
