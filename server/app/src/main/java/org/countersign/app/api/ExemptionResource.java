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
import org.countersign.app.Service;
import org.countersign.app.scan.Exemptions;
import org.countersign.core.request.ExemptionView;

/** Exemptions from the scanner. */
@Service
@Path("teams/{team}/exemptions")
@Produces(MediaType.APPLICATION_JSON)
public final class ExemptionResource {
  public record ExemptionList(List<ExemptionView> exemptions) {}

  public record NewExemption(List<String> fingerprints, String reason) {}

  public record ExemptionEnd(String reason) {}

  private final Exemptions exemptions;

  @Inject
  ExemptionResource(Exemptions exemptions) {
    this.exemptions = exemptions;
  }

  @GET
  @Summary("The exemptions in force, or with `all` the revoked ones too.")
  public ExemptionList listExemptions(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("all") boolean all) {
    return new ExemptionList(exemptions.list(caller(context), team, all));
  }

  @POST
  @Summary("Declares the findings with these fingerprints false alarms.")
  public ExemptionView grantExemption(
      @Context SecurityContext context, @PathParam("team") String team, NewExemption body) {
    return exemptions.grant(caller(context), team, body.fingerprints(), body.reason());
  }

  @POST
  @Path("{id}/revoke")
  @Summary("Lets its findings count again, and stops a merge that rests on it.")
  public ExemptionView revokeExemption(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      ExemptionEnd body) {
    return exemptions.revoke(caller(context), team, id, body.reason());
  }
}
