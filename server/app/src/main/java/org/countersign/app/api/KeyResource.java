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
import org.countersign.app.team.Teams;

/** A team's keys. */
@Service
@Path("teams/{team}/ledger/key")
@Produces(MediaType.APPLICATION_JSON)
public final class KeyResource {
  public record Key(String key, String commitKey) {}

  private final Teams teams;

  @Inject
  KeyResource(Teams teams) {
    this.teams = teams;
  }

  @GET
  @Summary("The key that verifies the team's evidence, and the one for its commits.")
  public Key getLedgerKey(@Context SecurityContext context, @PathParam("team") String team) {
    return new Key(teams.ledgerKey(caller(context), team), teams.commitKey(caller(context), team));
  }
}
