package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RepositoryCheckView;
import org.jspecify.annotations.Nullable;

/** Repository checks. */
@Service
@Path("teams/{team}/checks")
@Produces(MediaType.APPLICATION_JSON)
public final class CheckResource {

  public record CheckOrder(@Nullable String repository) {}

  public record CheckList(List<RepositoryCheckView> checks) {}

  private final RepositoryChecks checks;

  @Inject
  CheckResource(RepositoryChecks checks) {
    this.checks = checks;
  }

  @POST
  @Summary("Starts setup and gate on the base of one repository, or of each.")
  public CheckList startChecks(
      @Context SecurityContext context, @PathParam("team") String team, CheckOrder body) {
    return new CheckList(checks.start(caller(context), team, body.repository()));
  }

  @GET
  @Path("{id}")
  @Summary("One check.")
  public RepositoryCheckView getCheck(
      @Context SecurityContext context, @PathParam("team") String team, @PathParam("id") UUID id) {
    return checks.get(caller(context), team, id);
  }

  @GET
  @Path("{id}/logs")
  @Summary("The check's output after a position.")
  public LogPage getCheckLogs(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") UUID id,
      @QueryParam("after") long after) {
    return checks.logs(caller(context), team, id, after);
  }
}
