package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Rotations;
import org.countersign.core.peer.IdentityView;
import org.jspecify.annotations.Nullable;

/** A team as its peers know it. */
@Service
@Path("teams/{team}/identity")
@Produces(MediaType.APPLICATION_JSON)
public final class IdentityResource {
  public record NameAndAddresses(
      @Nullable String name, @Nullable String inbox, @Nullable String mailbox) {}

  private final Identities identities;
  private final Rotations rotations;

  @Inject
  IdentityResource(Identities identities, Rotations rotations) {
    this.identities = identities;
    this.rotations = rotations;
  }

  @GET
  @Summary("The team's card and fingerprint, and the line that a WOUF peer needs.")
  public IdentityView getIdentity(
      @Context SecurityContext context, @PathParam("team") String team) {
    return identities.get(caller(context), team);
  }

  @PUT
  @Summary("Names the team among peers and makes its keys, or changes the addresses on its card.")
  public IdentityView setIdentity(
      @Context SecurityContext context, @PathParam("team") String team, NameAndAddresses body) {
    return identities.set(caller(context), team, body.name(), body.inbox(), body.mailbox());
  }

  @POST
  @Path("rotate")
  @Summary("Makes new keys, and hands them over to each peer under the old signing key.")
  public IdentityView rotateIdentity(
      @Context SecurityContext context, @PathParam("team") String team) {
    return rotations.rotate(caller(context), team);
  }
}
