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
import jakarta.ws.rs.core.StreamingOutput;
import org.countersign.app.Service;
import org.countersign.app.imports.TeamExports;

/** A team as one file. */
@Service
@Path("teams/{team}/export")
@Produces(MediaType.APPLICATION_JSON)
public final class ExportResource {
  private final TeamExports exports;

  @Inject
  ExportResource(TeamExports exports) {
    this.exports = exports;
  }

  @GET
  @Summary(
      "The team for another installation to import, without keys, and without data unless asked.")
  @Streams(TeamExport.class)
  public StreamingOutput exportTeam(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("with_data") boolean withData) {
    return exports.of(caller(context), team, withData)::writeTo;
  }
}
