package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.HaltList;
import org.countersign.app.authority.Halts;
import org.countersign.core.authority.Halt;
import org.countersign.core.request.HaltView;
import org.jspecify.annotations.Nullable;

/** Halts. */
@Service
@Path("teams/{team}/halts")
@Produces(MediaType.APPLICATION_JSON)
public final class HaltResource {

  /** The scope is the team unless it says otherwise. */
  public record NewHalt(Halt.@Nullable Scope scope, @Nullable String target, String reason) {}

  public record Retraction(String reason, @Nullable Boolean resume) {}

  private final Halts halts;

  @Inject
  HaltResource(Halts halts) {
    this.halts = halts;
  }

  @GET
  @Summary(
      "The open halts, or with `all` the retracted ones too. With a `limit`, `after` takes a page's `next`.")
  public HaltList listHalts(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("all") boolean all,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") int limit) {
    return halts.page(caller(context), team, all, after, limit == 0 ? Integer.MAX_VALUE : limit);
  }

  @POST
  @Summary("Raises a halt, and stops what it covers.")
  public HaltView raiseHalt(
      @Context SecurityContext context, @PathParam("team") String team, NewHalt body) {
    return halts.raise(
        caller(context),
        team,
        Objects.requireNonNullElse(body.scope(), Halt.Scope.TEAM),
        body.target(),
        body.reason());
  }

  @POST
  @Path("{id}/retract")
  @Summary("Retracts this halt and no other. With `resume`, the tasks that it stopped go on.")
  public HaltView retractHalt(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Retraction body) {
    return halts.retract(
        caller(context), team, id, body.reason(), Objects.requireNonNullElse(body.resume(), false));
  }
}
