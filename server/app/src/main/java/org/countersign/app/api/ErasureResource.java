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
import org.countersign.app.Service;
import org.countersign.app.erasure.Erasures;
import org.countersign.core.browse.Erasure;

/** Erasure of an entry's texts, a task's, or a person. */
@Service
@Path("teams/{team}/erasure")
@Produces(MediaType.APPLICATION_JSON)
public final class ErasureResource {
  public record ErasureTarget(String target) {}

  private final Erasures erasures;

  @Inject
  ErasureResource(Erasures erasures) {
    this.erasures = erasures;
  }

  @GET
  @Summary(
      "What erasing entry/N, task/ID or person/NAME would do, and the digest for its clearance.")
  public Erasure previewErasure(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("target") @DefaultValue("") String target) {
    return erasures.preview(caller(context), team, target);
  }

  @POST
  @Summary("Erases the target for good, and spends the clearance for that.")
  public Erasure erase(
      @Context SecurityContext context, @PathParam("team") String team, ErasureTarget body) {
    return erasures.erase(caller(context), team, body.target());
  }
}
