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
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.peer.Pairings;
import org.countersign.core.peer.CardView;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.PeerView;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.Changed;
import org.jspecify.annotations.Nullable;

/** A team's peers. */
@Service
@Path("teams/{team}/peers")
@Produces(MediaType.APPLICATION_JSON)
public final class PeerResource {
  public record OfferedCard(String card, @Nullable String name) {}

  public record NewPeer(
      String card, @Nullable String name, String fingerprint, @Nullable TermsForm terms) {}

  public record PeerRevocation(@Nullable String key, String reason) {}

  private final Pairings pairings;

  @Inject
  PeerResource(Pairings pairings) {
    this.pairings = pairings;
  }

  @GET
  @Summary("The team's peers, its own card, and the pairings that wait for approval.")
  public PeerList listPeers(@Context SecurityContext context, @PathParam("team") String team) {
    return pairings.list(caller(context), team);
  }

  @POST
  @Summary("Asks to pair with the team of a card or of a WOUF key, or to replace a peer's keys.")
  public Changed addPeer(
      @Context SecurityContext context, @PathParam("team") String team, NewPeer body) {
    return pairings.pair(
        caller(context),
        team,
        body.card(),
        body.name(),
        body.fingerprint(),
        Objects.requireNonNullElse(body.terms(), TermsForm.UNCHANGED));
  }

  @POST
  @Path("cards/inspect")
  @Summary("Reads a card or a WOUF key, and gives its fingerprint. It changes nothing.")
  public CardView inspectCard(
      @Context SecurityContext context, @PathParam("team") String team, OfferedCard body) {
    return pairings.inspect(caller(context), team, body.card(), body.name());
  }

  @GET
  @Path("{peer}")
  @Summary("One peer, with its terms and all its keys.")
  public PeerView getPeer(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("peer") String peer) {
    return pairings.get(caller(context), team, peer);
  }

  @POST
  @Path("{peer}/terms")
  @Summary(
      "Changes the terms that are given. Tighter ones hold at once, and looser ones need approval.")
  public Changed setPeerTerms(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("peer") String peer,
      TermsForm body) {
    return pairings.setTerms(caller(context), team, peer, body);
  }

  @POST
  @Path("{peer}/revoke")
  @Summary("Revokes the peer, or only its key of this fingerprint and what that has handed over.")
  public PeerView revokePeer(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("peer") String peer,
      PeerRevocation body) {
    return pairings.revoke(caller(context), team, peer, body.key(), body.reason());
  }
}
