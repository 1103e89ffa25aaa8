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
import java.util.List;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.authority.Rosters;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RosterView;

/** A team's people, their roles and their SSH keys. */
@Service
@Path("teams/{team}/roster")
@Produces(MediaType.APPLICATION_JSON)
public final class RosterResource {
  public record Roles(List<TeamRole> roles) {}

  public record PublicKey(String key) {}

  private final Rosters rosters;

  @Inject
  RosterResource(Rosters rosters) {

    this.rosters = rosters;
  }

  @GET
  @Summary("The team's people, their roles and keys, and its rules for approval.")
  public RosterView getRoster(@Context SecurityContext context, @PathParam("team") String team) {
    return rosters.get(caller(context), team);
  }

  @PUT
  @Path("people/{person}")
  @Summary("Gives a person, by name or id, exactly these roles. A new role needs approval.")
  public Changed setRoles(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("person") String person,
      Roles body) {
    return rosters.set(caller(context), team, person, Set.copyOf(body.roles()));
  }

  @POST
  @Path("keys")
  @Summary("Asks to add one of the caller's SSH public keys.")
  public Changed addSigningKey(
      @Context SecurityContext context, @PathParam("team") String team, PublicKey body) {
    return rosters.addKey(caller(context), team, body.key());
  }

  @POST
  @Path("keys/remove")
  @Summary("Removes the SSH key that has this fingerprint.")
  public Changed removeSigningKey(
      @Context SecurityContext context, @PathParam("team") String team, PublicKey body) {
    rosters.removeKey(caller(context), team, body.key());
    return Changed.AT_ONCE;
  }
}
