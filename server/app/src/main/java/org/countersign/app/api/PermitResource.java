package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.permit.PermitChanges;
import org.countersign.core.egress.Permits;
import org.jspecify.annotations.Nullable;

/** The internal services and local folders that an organisation may name. */
@Service
@Path("permits")
@Produces(MediaType.APPLICATION_JSON)
public final class PermitResource {
  /** Without an organisation, it is the caller's own. */
  public record PermitEntry(String entry, @Nullable String organisation) {}

  private final PermitChanges permits;

  @Inject
  PermitResource(PermitChanges permits) {
    this.permits = permits;
  }

  @GET
  @Summary("What an organisation is permitted. Only the operator may name an organisation.")
  public Permits listPermits(
      @Context SecurityContext context, @QueryParam("organisation") @Nullable String organisation) {
    return permits.list(caller(context), organisation);
  }

  @POST
  @Summary("Permits one service, as host:port, or one folder, by its absolute path.")
  public Permits addPermit(@Context SecurityContext context, PermitEntry body) {
    return permits.add(caller(context), body.organisation(), body.entry());
  }

  @POST
  @Path("remove")
  @Summary("Removes a permit, from the next run, fetch or push on.")
  public Permits removePermit(@Context SecurityContext context, PermitEntry body) {
    return permits.remove(caller(context), body.organisation(), body.entry());
  }
}
