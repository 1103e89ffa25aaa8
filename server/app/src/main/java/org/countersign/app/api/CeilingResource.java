package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.core.sandbox.Ceiling;

/** The organisation's ceiling. */
@Service
@Path("ceiling")
@Produces(MediaType.APPLICATION_JSON)
public final class CeilingResource {
  private final OrganisationCeilings ceilings;

  @Inject
  CeilingResource(OrganisationCeilings ceilings) {
    this.ceilings = ceilings;
  }

  @GET
  @Summary("The most that any team's sandboxes may have.")
  public Ceiling getCeiling(@Context SecurityContext context) {
    return ceilings.get(caller(context));
  }

  @PUT
  @Summary(
      "Replaces it. A member that is left out sets no bound. Storage is in bytes, and 0 for none.")
  public Ceiling setCeiling(@Context SecurityContext context, Ceiling body) {
    return ceilings.set(caller(context), body);
  }
}
