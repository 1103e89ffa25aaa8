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
import org.countersign.app.witness.Witnessing;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.WitnessList;
import org.jspecify.annotations.Nullable;

/** How far a team and its peers have cosigned each other's ledgers, and the alarms about forks. */
@Service
@Path("teams/{team}/witnesses")
@Produces(MediaType.APPLICATION_JSON)
public final class WitnessResource {
  public record ForkSettlement(String reason, @Nullable Boolean accept) {}

  private final Witnessing witnessing;

  @Inject
  WitnessResource(Witnessing witnessing) {
    this.witnessing = witnessing;
  }

  @GET
  @Summary(
      "The team's witness key, what it and each peer have cosigned, and the alarms about forks.")
  public WitnessList listWitnesses(
      @Context SecurityContext context, @PathParam("team") String team) {
    return witnessing.list(caller(context), team);
  }

  @POST
  @Path("peers/{peer}/ask")
  @Summary("Queues the newest checkpoint for the peer to cosign.")
  public WitnessList askWitness(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("peer") String peer) {
    return witnessing.ask(caller(context), team, peer);
  }

  @GET
  @Path("forks/{id}")
  @Summary("An alarm's two checkpoints, for `peer fork verify`.")
  public byte[] getFork(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return witnessing.file(caller(context), team, id).getBytes(UTF_8);
  }

  @POST
  @Path("forks/{id}/settle")
  @Summary("Ends an alarm. With `accept`, the team cosigns the peer's new history from now on.")
  public AlarmView settleFork(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      ForkSettlement body) {
    return witnessing.settle(
        caller(context), team, id, Boolean.TRUE.equals(body.accept()), body.reason());
  }
}
