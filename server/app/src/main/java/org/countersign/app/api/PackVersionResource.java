package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.pack.TeamPacks;
import org.countersign.core.pack.PackDifference;
import org.countersign.core.pack.PackHistory;
import org.jspecify.annotations.Nullable;

/** The versions of a team's pack. */
@Service
@Path("teams/{team}/pack-versions")
@Produces(MediaType.APPLICATION_JSON)
public final class PackVersionResource {
  private final TeamPacks packs;

  @Inject
  PackVersionResource(TeamPacks packs) {
    this.packs = packs;
  }

  @GET
  @Summary("Each version, newest first, the roles' tools, and the wider ones that are not applied.")
  public PackHistory listPackVersions(
      @Context SecurityContext context, @PathParam("team") String team) {
    return packs.history(caller(context), team);
  }

  @GET
  @Path("difference")
  @Summary("What differs between two versions: by default the newest, and the one before it.")
  public PackDifference comparePackVersions(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("from") @Nullable Integer from,
      @QueryParam("to") @Nullable Integer to) {
    return packs.difference(caller(context), team, from, to);
  }
}
