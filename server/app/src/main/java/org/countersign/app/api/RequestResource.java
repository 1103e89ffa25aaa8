package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Grants;
import org.countersign.app.authority.Requests;
import org.countersign.app.task.Accesses;
import org.countersign.app.task.Waivers;
import org.countersign.core.Named;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.AccessForm;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.GrantForm;
import org.countersign.core.request.RequestList;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Waivers, clearances, grants, and changes that wait for approval. */
@Service
@Path("teams/{team}/requests")
@Produces(MediaType.APPLICATION_JSON)
public final class RequestResource {
  public record Consent(@Nullable List<String> conditions, @Nullable String signature) {}

  public record Reason(String reason) {}

  public record Verified(int condition, String evidence) {}

  public record ClearedAct(Effect act, String target, String digest) {}

  public record StatementText(String statement) {}

  private final Requests requests;
  private final Waivers waivers;
  private final Clearances clearances;
  private final Grants grants;
  private final Accesses accesses;

  @Inject
  RequestResource(
      Requests requests, Waivers waivers, Clearances clearances, Grants grants, Accesses accesses) {
    this.accesses = accesses;
    this.requests = requests;
    this.waivers = waivers;
    this.clearances = clearances;
    this.grants = grants;
  }

  @GET
  @Summary(
      "Those that wait or are in force, newest first; with `all`, the closed ones too. `after` takes a page's `next`.")
  public RequestList listRequests(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("kind") @DefaultValue("") String kind,
      @QueryParam("all") boolean all,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("200") int limit) {
    Terms.Kind wanted =
        kind.isEmpty()
            ? null
            : Named.parse(Terms.Kind.class, kind)
                .orElseThrow(
                    () -> JsonBodies.bad("There is no kind %s.".formatted(Printable.quoted(kind))));
    return requests.list(caller(context), team, wanted, !all, after, limit);
  }

  @POST
  @Path("waivers")
  @Summary("Requests a waiver. With a task, what is left out is filled in from its refusal.")
  public RequestView requestWaiver(
      @Context SecurityContext context, @PathParam("team") String team, WaiverForm body) {
    return waivers.request(caller(context), team, body);
  }

  @POST
  @Path("clearances")
  @Summary("Requests a clearance for one act, or for the merge of a task's head.")
  public RequestView requestClearance(
      @Context SecurityContext context, @PathParam("team") String team, ClearanceForm body) {
    return clearances.request(caller(context), team, body);
  }

  @POST
  @Path("grants")
  @Summary("Requests that this team let another into its repository.")
  public RequestView requestGrant(
      @Context SecurityContext context, @PathParam("team") String team, GrantForm body) {
    return grants.request(caller(context), team, body);
  }

  @POST
  @Path("access")
  @Summary("Requests that a task may reach more hosts: without `hosts`, those that it was refused.")
  public RequestView requestAccess(
      @Context SecurityContext context, @PathParam("team") String team, AccessForm body) {
    return accesses.request(caller(context), team, body);
  }

  @GET
  @Path("grants/held")
  @Summary("The grants that other teams have issued to this one.")
  public RequestList listHeldGrants(
      @Context SecurityContext context, @PathParam("team") String team) {
    return grants.held(caller(context), team);
  }

  @GET
  @Path("{id}")
  @Summary("One request.")
  public RequestView getRequest(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return requests.get(caller(context), team, id);
  }

  @GET
  @Path("{id}/statement")
  @Summary("The text that an approver signs, for an approval with this many conditions.")
  public StatementText getStatement(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("conditions") int conditions) {
    return new StatementText(requests.statement(caller(context), team, id, conditions));
  }

  @POST
  @Path("{id}/approve")
  @Summary("Approves it. A clearance with conditions is a CONDITIONAL PASS.")
  public RequestView approveRequest(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Consent body) {
    return requests.approve(
        caller(context),
        team,
        id,
        Objects.requireNonNullElse(body.conditions(), List.of()),
        body.signature());
  }

  @POST
  @Path("{id}/decline")
  @Summary("Declines it, or withdraws the caller's own.")
  public RequestView declineRequest(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Reason body) {
    return requests.decline(caller(context), team, id, body.reason());
  }

  @POST
  @Path("{id}/revoke")
  @Summary("Ends a waiver, clearance, grant or access.")
  public RequestView revokeInstrument(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Reason body) {
    return requests.revoke(caller(context), team, id, body.reason());
  }

  @POST
  @Path("{id}/verify")
  @Summary("Verifies one condition of a clearance.")
  public RequestView verifyCondition(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Verified body) {
    return requests.verifyCondition(caller(context), team, id, body.condition(), body.evidence());
  }

  @POST
  @Path("{id}/use")
  @Summary("Spends a clearance on exactly this act, which the caller then does.")
  public RequestView useClearance(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      ClearedAct body) {
    return clearances.use(caller(context), team, id, body.act(), body.target(), body.digest());
  }
}
