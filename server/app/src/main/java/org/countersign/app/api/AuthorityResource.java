package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Rosters;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.Changed;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.RosterView;
import org.jspecify.annotations.Nullable;

/** Halts, the roster and the inbox. */
@Service
@Path("teams/{team}")
@Produces(MediaType.APPLICATION_JSON)
public final class AuthorityResource {
  public record HaltList(List<HaltView> halts) {}

  /** The scope is the team unless it says otherwise. */
  public record NewHalt(Halt.@Nullable Scope scope, @Nullable String target, String reason) {}

  public record Retraction(String reason, @Nullable Boolean resume) {}

  public record Roles(List<TeamRole> roles) {}

  public record PublicKey(String key) {}

  private final Halts halts;
  private final Rosters rosters;

  @Inject
  AuthorityResource(Halts halts, Rosters rosters) {
    this.halts = halts;
    this.rosters = rosters;
  }

  @GET
  @Path("halts")
  @Summary("The open halts, or with `all` the retracted ones too.")
  public HaltList listHalts(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("all") boolean all) {
    return new HaltList(halts.list(caller(context), team, all));
  }

  @POST
  @Path("halts")
  @Summary("Raises a halt, and stops what it covers.")
  public HaltView raiseHalt(
      @Context SecurityContext context, @PathParam("team") String team, NewHalt body) {
    return halts.raise(
        caller(context),
        team,
        Objects.requireNonNullElse(body.scope(), Halt.Scope.TEAM),
        body.target(),
        body.reason());
  }

  @POST
  @Path("halts/{id}/retract")
  @Summary("Retracts this halt and no other. With `resume`, the tasks that it stopped go on.")
  public HaltView retractHalt(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Retraction body) {
    return halts.retract(
        caller(context), team, id, body.reason(), Objects.requireNonNullElse(body.resume(), false));
  }

  @GET
  @Path("roster")
  @Summary("The team's people, their roles and keys, and its rules for approval.")
  public RosterView getRoster(@Context SecurityContext context, @PathParam("team") String team) {
    return rosters.get(caller(context), team);
  }

  @PUT
  @Path("roster/people/{person}")
  @Summary("Gives a person, by name or id, exactly these roles. A new role needs approval.")
  public Changed setRoles(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("person") String person,
      Roles body) {
    return rosters.set(caller(context), team, person, Set.copyOf(body.roles()));
  }

  @POST
  @Path("roster/keys")
  @Summary("Asks to add one of the caller's SSH public keys.")
  public Changed addSigningKey(
      @Context SecurityContext context, @PathParam("team") String team, PublicKey body) {
    return rosters.addKey(caller(context), team, body.key());
  }

  @POST
  @Path("roster/keys/remove")
  @Summary("Removes the SSH key that has this fingerprint.")
  public void removeSigningKey(
      @Context SecurityContext context, @PathParam("team") String team, PublicKey body) {
    rosters.removeKey(caller(context), team, body.key());
  }
}
