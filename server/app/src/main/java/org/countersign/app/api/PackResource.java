package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.team.Renderings;
import org.countersign.core.render.RenderScope;
import org.countersign.core.render.Rendering;
import org.countersign.core.render.Surface;

/** A team as files for people's own agent CLIs. */
@Service
@Path("teams/{team}/pack")
@Produces(MediaType.APPLICATION_JSON)
public final class PackResource {
  private final Renderings renderings;

  @Inject
  PackResource(Renderings renderings) {
    this.renderings = renderings;
  }

  @GET
  @Summary(
      "The files that `pack render` writes, and what each surface does not enforce. `surfaces` has commas, and is all by default.")
  public Rendering renderPack(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("surfaces") @DefaultValue("") String surfaces,
      @QueryParam("repository") @DefaultValue("") String repository,
      @QueryParam("restricted") boolean restricted) {
    RenderScope scope =
        new RenderScope(
            Surface.parse(surfaces), repository.isEmpty() ? null : repository, restricted);
    return renderings.of(caller(context), team, scope);
  }
}
