package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.pack.OrganisationPacks;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.pack.PackDifference;
import org.jspecify.annotations.Nullable;

/** The organisation's extension of the pack. */
@Service
@Path("pack")
@Produces(MediaType.APPLICATION_JSON)
public final class OrganisationPackResource {
  private final OrganisationPacks packs;

  @Inject
  OrganisationPackResource(OrganisationPacks packs) {
    this.packs = packs;
  }

  @GET
  @Summary("The organisation's extension of the pack, its versions, and the changes that wait.")
  public OrganisationPack getOrganisationPack(@Context SecurityContext context) {
    return packs.get(caller(context));
  }

  @PUT
  @Summary(
      "Replaces the extension. Anything but fewer tools waits for a second admin, if there is one.")
  public OrganisationPack.Outcome setOrganisationPack(
      @Context SecurityContext context, OrganisationPack.Order body) {
    return packs.set(caller(context), body);
  }

  @GET
  @Path("difference")
  @Summary("What differs between two versions: by default the newest, and the one before it.")
  public PackDifference compareOrganisationPacks(
      @Context SecurityContext context,
      @QueryParam("from") @Nullable Integer from,
      @QueryParam("to") @Nullable Integer to) {
    return packs.difference(caller(context), from, to);
  }

  @POST
  @Path("approve")
  @Summary("Approves another admin's change, or accepts the wider tools of a release.")
  public OrganisationPack approveOrganisationPack(
      @Context SecurityContext context, OrganisationPack.Choice body) {
    return packs.approve(caller(context), body.digest());
  }

  @POST
  @Path("decline")
  @Summary("Declines or withdraws an admin's change.")
  public OrganisationPack declineOrganisationPack(
      @Context SecurityContext context, OrganisationPack.Choice body) {
    return packs.decline(caller(context), body.digest());
  }
}
