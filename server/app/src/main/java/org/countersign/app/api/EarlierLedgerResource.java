package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import org.countersign.app.Service;
import org.countersign.app.imports.EarlierLedgers;
import org.countersign.core.imports.EarlierLedger;
import org.jspecify.annotations.Nullable;

/** The ledgers that a team had in other installations. */
@Service
@Path("teams/{team}/earlier-ledgers")
@Produces(MediaType.APPLICATION_JSON)
public final class EarlierLedgerResource {
  private final EarlierLedgers ledgers;

  @Inject
  EarlierLedgerResource(EarlierLedgers ledgers) {
    this.ledgers = ledgers;
  }

  @GET
  @Summary("Those that came with an export, oldest first, each with its verifier key.")
  public EarlierLedger.All listEarlierLedgers(
      @Context SecurityContext context, @PathParam("team") String team) {
    return ledgers.list(caller(context), team);
  }

  @GET
  @Path("export")
  @Produces("application/jsonl")
  @Summary(
      "One of them, for `ledger verify`. `number` counts from 1, and is the newest by default.")
  public StreamingOutput exportEarlierLedger(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("number") @Nullable Integer number) {
    return ledgers.export(caller(context), team, number)::writeTo;
  }
}
