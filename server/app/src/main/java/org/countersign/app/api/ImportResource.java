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
import org.countersign.app.imports.ExportImports;
import org.countersign.app.imports.TeamImports;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.ImportView;

/** Imports from other tools. */
@Service
@Path("teams/{team}/imports")
@Produces(MediaType.APPLICATION_JSON)
public final class ImportResource {
  private final TeamImports imports;
  private final ExportImports exports;

  @Inject
  ImportResource(TeamImports imports, ExportImports exports) {
    this.exports = exports;
    this.imports = imports;
  }

  @GET
  @Summary("The team's imports, newest first.")
  public ImportView.Lines listImports(
      @Context SecurityContext context, @PathParam("team") String team) {
    return imports.list(caller(context), team);
  }

  @POST
  @Summary(
      "Imports the files of WOUF, agentteams, worc or awf, or an export, which may make the team. An export may come as the `upload` of its parts. With `dry_run` or with problems, it only reports.")
  public ImportReport importFiles(
      @Context SecurityContext context, @PathParam("team") String team, ImportOrder body) {
    return exports.run(caller(context), team, body);
  }

  @GET
  @Path("{id}")
  @Summary("One import, with its report and the history that it kept.")
  public ImportView getImport(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return imports.get(caller(context), team, id);
  }
}
