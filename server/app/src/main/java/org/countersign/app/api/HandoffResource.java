package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import org.countersign.app.handoff.Results;
import org.countersign.app.handoff.ReturnedChanges;
import org.countersign.core.Refusal;
import org.countersign.core.handoff.ResultCheck;
import org.countersign.core.handoff.ResultOrder;
import org.countersign.core.handoff.ResultPreview;
import org.countersign.core.quarantine.EnvelopeView;

/** The results of work across organisations. Briefs go like any other envelope. */
@Service
@Path("teams/{team}/handoffs")
@Produces(MediaType.APPLICATION_JSON)
public final class HandoffResource {
  private final Results results;
  private final ReturnedChanges returned;

  @Inject
  HandoffResource(Results results, ReturnedChanges returned) {
    this.results = results;
    this.returned = returned;
  }

  @GET
  @Path("tasks/{id}/result")
  @Summary("All that the result of a peer's task would tell the peer. It sends nothing.")
  public ResultPreview previewResult(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return results.preview(caller(context), team, id);
  }

  @POST
  @Path("tasks/{id}/result")
  @Summary("Sends the peer the approved `commit` with its evidence, or a `report` alone.")
  public EnvelopeView sendResult(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      ResultOrder body) {
    return results.send(caller(context), team, id, body);
  }

  @GET
  @Path("envelopes/{id}/check")
  @Summary("Checks the evidence and the bundle of a held result, and gives its diff and findings.")
  public ResultCheck checkResult(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return returned
        .check(caller(context), team, id)
        .orElseThrow(() ->
            Refusal.refused(
                "no-change",
                "The envelope %s brings no change.".formatted(id.strip()),
                "Its thread shows the results."));
  }

  @GET
  @Path("envelopes/{id}/evidence")
  @Summary("The peer's evidence file, of a result that has been applied.")
  public byte[] getPeerEvidence(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return returned.evidence(caller(context), team, id).getBytes(UTF_8);
  }
}
