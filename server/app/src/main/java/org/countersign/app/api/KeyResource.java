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
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.team.KeyChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.browse.KeyList;
import org.countersign.core.request.Changed;
import org.jspecify.annotations.Nullable;

/** A team's keys. */
@Service
@Path("teams/{team}/ledger/key")
@Produces(MediaType.APPLICATION_JSON)
public final class KeyResource {
  public record Key(String key, String commitKey) {}

  public record KeyFile(List<String> lines) {}

  public record NewKey(@Nullable String source) {}

  public record KeyRevocation(String key, String reason) {}

  private final Teams teams;
  private final KeyChanges changes;

  @Inject
  KeyResource(Teams teams, KeyChanges changes) {
    this.changes = changes;
    this.teams = teams;
  }

  @GET
  @Summary("The key that verifies the team's evidence, and the one for its commits.")
  public Key getLedgerKey(@Context SecurityContext context, @PathParam("team") String team) {
    return new Key(teams.ledgerKey(caller(context), team), teams.commitKey(caller(context), team));
  }

  @GET
  @Path("history")
  @Summary("Each key that the ledger has had, and for an admin the operator's key sources.")
  public KeyList listLedgerKeys(@Context SecurityContext context, @PathParam("team") String team) {
    return changes.list(caller(context), team);
  }

  @GET
  @Path("all")
  @Summary("The key file for auditors: every key, and which are revoked.")
  public KeyFile getKeyFile(@Context SecurityContext context, @PathParam("team") String team) {
    return new KeyFile(changes.trusted(caller(context), team));
  }

  @POST
  @Path("rotate")
  @Summary("Asks for a new ledger key, from a source or made by the server.")
  public Changed rotateLedgerKey(
      @Context SecurityContext context, @PathParam("team") String team, NewKey body) {
    return changes.rotate(caller(context), team, body.source());
  }

  @POST
  @Path("revoke")
  @Summary("Revokes a retired key.")
  public KeyList revokeLedgerKey(
      @Context SecurityContext context, @PathParam("team") String team, KeyRevocation body) {
    return changes.revoke(caller(context), team, body.key(), body.reason());
  }
}
