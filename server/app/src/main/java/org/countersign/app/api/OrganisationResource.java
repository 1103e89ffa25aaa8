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
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Invitations;
import org.countersign.app.people.Organisations;
import org.jspecify.annotations.Nullable;

/** The installation's organisations. */
@Service
@Path("organisations")
@Produces(MediaType.APPLICATION_JSON)
public final class OrganisationResource {
  public record OrganisationList(List<Organisations.Organisation> organisations) {}

  public record NewOrganisation(String name, @Nullable String admin) {}

  public record NewAdmin(String name) {}

  private final Organisations organisations;

  @Inject
  OrganisationResource(Organisations organisations) {
    this.organisations = organisations;
  }

  @GET
  @Summary("Every organisation, for the operator.")
  public OrganisationList listOrganisations(@Context SecurityContext context) {
    return new OrganisationList(organisations.list(caller(context)));
  }

  @GET
  @Path("own")
  @Summary("The caller's organisation.")
  public Organisations.Organisation getOwnOrganisation(@Context SecurityContext context) {
    return organisations.of(caller(context));
  }

  @POST
  @Summary("Makes an organisation, and a link for its first admin if one is named.")
  public Organisations.Founded createOrganisation(
      @Context SecurityContext context, NewOrganisation body) {
    return organisations.create(caller(context), body.name(), body.admin());
  }

  @POST
  @Path("{organisation}/admins")
  @Summary("Adds an admin to an organisation, on its record, and makes their link.")
  public Invitations.Invitation inviteAdmin(
      @Context SecurityContext context,
      @PathParam("organisation") String organisation,
      NewAdmin body) {
    return organisations.inviteAdmin(caller(context), organisation, body.name());
  }
}
