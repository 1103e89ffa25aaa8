package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.audit.Audits;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.audit.Spreadsheet;
import org.countersign.core.Named;
import org.countersign.core.browse.ConsistencyProof;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.InclusionProof;
import org.countersign.core.browse.Search;
import org.countersign.core.request.AuditReport;

/** A team's ledger, for those who audit it. */
@Service
@Path("teams/{team}/ledger")
@Produces(MediaType.APPLICATION_JSON)
public final class LedgerResource {
  private final LedgerBrowser browser;
  private final LedgerProofs proofs;
  private final Audits audits;

  @Inject
  LedgerResource(LedgerBrowser browser, LedgerProofs proofs, Audits audits) {
    this.audits = audits;
    this.browser = browser;
    this.proofs = proofs;
  }

  @GET
  @Path("entries")
  @Summary(
      "Entries, newest first. `from` and `to` take a day in UTC or an instant; `after` takes a page's `next`.")
  public EntryPage listEntries(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("kind") @DefaultValue("") String kind,
      @QueryParam("actor") @DefaultValue("") String actor,
      @QueryParam("chain") @DefaultValue("") String chain,
      @QueryParam("from") @DefaultValue("") String from,
      @QueryParam("to") @DefaultValue("") String to,
      @QueryParam("words") @DefaultValue("") String words,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("50") int limit) {
    return browser.list(
        caller(context), team, new Search(kind, actor, chain, from, to, words), after, limit);
  }

  @GET
  @Path("entries.csv")
  @Produces("text/csv;charset=UTF-8")
  @Summary("All that the same search finds, for a spreadsheet. `separator` is comma or semicolon.")
  public StreamingOutput getEntriesAsCsv(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("kind") @DefaultValue("") String kind,
      @QueryParam("actor") @DefaultValue("") String actor,
      @QueryParam("chain") @DefaultValue("") String chain,
      @QueryParam("from") @DefaultValue("") String from,
      @QueryParam("to") @DefaultValue("") String to,
      @QueryParam("words") @DefaultValue("") String words,
      @QueryParam("separator") @DefaultValue("comma") String separator) {

    return browser.csv(
            caller(context),
            team,
            new Search(kind, actor, chain, from, to, words),
            separator(separator))
        ::writeTo;
  }

  static Spreadsheet.Separator separator(String word) {
    return Named.parse(Spreadsheet.Separator.class, word)
        .orElseThrow(() -> JsonBodies.bad("The separator is comma or semicolon."));
  }

  @GET
  @Path("entries/{index}")
  @Summary("One entry, with its texts.")
  public EntryView getEntry(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("index") long index) {
    return browser.get(caller(context), team, index);
  }

  @GET
  @Path("entries/{index}/proof")
  @Summary("The entry's exact bytes, and their inclusion proof for the newest checkpoint.")
  public InclusionProof getInclusionProof(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("index") long index) {
    return proofs.inclusion(caller(context), team, index);
  }

  @GET
  @Path("consistency")
  @Summary("Proves that the newest checkpoint extends the one of `old_size` entries.")
  public ConsistencyProof getConsistencyProof(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("old_size") long oldSize) {
    return proofs.consistency(caller(context), team, oldSize);
  }

  @GET
  @Path("checkpoint")
  @Produces("text/plain;charset=UTF-8")
  @Summary("The newest checkpoint, as a signed note.")
  public byte[] getCheckpoint(@Context SecurityContext context, @PathParam("team") String team) {
    return proofs.checkpoint(caller(context), team).getBytes(UTF_8);
  }

  @GET
  @Path("export")
  @Produces("application/jsonl")
  @Summary(
      "The checkpoint and every entry under it, for `ledger verify`. `witness` names peers, with commas between: it then ends where their cosignatures do.")
  public StreamingOutput getExport(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("witness") @DefaultValue("") String witness) {
    List<String> peers = witness.isEmpty() ? List.of() : List.of(witness.split(",", -1));
    return proofs.export(caller(context), team, peers)::writeTo;
  }

  @GET
  @Path("audit")
  @Summary(
      "Checks the ledger, compares the tables with it, and judges each instrument. It spends nothing.")
  public AuditReport auditLedger(@Context SecurityContext context, @PathParam("team") String team) {
    return audits.of(caller(context), team);
  }
}
