package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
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
import jakarta.ws.rs.core.StreamingOutput;
import org.countersign.app.Service;
import org.countersign.app.records.PersonExports;
import org.countersign.app.records.ReadRecord;
import org.countersign.app.records.Retentions;
import org.countersign.app.records.Sweeps;
import org.countersign.core.records.Read.ReadPage;
import org.countersign.core.records.ReadSearch;
import org.countersign.core.records.Retention;
import org.countersign.core.records.Retention.RetentionChange;

/** The read record, retention periods, and what is held about a person. */
@Service
@Path("records")
@Produces(MediaType.APPLICATION_JSON)
public final class RecordResource {
  private final ReadRecord reads;
  private final Retentions retentions;
  private final Sweeps sweeps;
  private final PersonExports exports;

  @Inject
  RecordResource(ReadRecord reads, Retentions retentions, Sweeps sweeps, PersonExports exports) {
    this.reads = reads;
    this.retentions = retentions;
    this.sweeps = sweeps;
    this.exports = exports;
  }

  @GET
  @Path("reads")
  @Summary(
      "Who read or exported what, newest first. `from` and `to` take a day in UTC or an instant; `after` takes a page's `next`.")
  public ReadPage listReads(
      @Context SecurityContext context,
      @QueryParam("person") @DefaultValue("") String person,
      @QueryParam("what") @DefaultValue("") String what,
      @QueryParam("team") @DefaultValue("") String team,
      @QueryParam("subject") @DefaultValue("") String subject,
      @QueryParam("from") @DefaultValue("") String from,
      @QueryParam("to") @DefaultValue("") String to,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("50") int limit) {
    return reads.list(
        caller(context), new ReadSearch(person, what, team, subject, from, to), after, limit);
  }

  @GET
  @Path("reads.csv")
  @Produces("text/csv;charset=UTF-8")
  @Summary("All that the same search finds, for a spreadsheet. `separator` is comma or semicolon.")
  public StreamingOutput getReadsAsCsv(
      @Context SecurityContext context,
      @QueryParam("person") @DefaultValue("") String person,
      @QueryParam("what") @DefaultValue("") String what,
      @QueryParam("team") @DefaultValue("") String team,
      @QueryParam("subject") @DefaultValue("") String subject,
      @QueryParam("from") @DefaultValue("") String from,
      @QueryParam("to") @DefaultValue("") String to,
      @QueryParam("separator") @DefaultValue("comma") String separator) {
    return reads.csv(
            caller(context),
            new ReadSearch(person, what, team, subject, from, to),
            LedgerResource.separator(separator))
        ::writeTo;
  }

  @GET
  @Path("retention")
  @Summary("For how many days each kind is kept, and how many are due to go.")
  public Retention getRetention(@Context SecurityContext context) {
    return retentions.get(caller(context));
  }

  @POST
  @Path("retention/preview")
  @Summary("What would go under these periods. It changes nothing.")
  public Retention previewRetention(@Context SecurityContext context, RetentionChange body) {
    return retentions.preview(caller(context), body.periods());
  }

  @PUT
  @Path("retention")
  @Summary("Sets the named periods. Shortening one so that anything would go needs `confirm`.")
  public Retention setRetention(@Context SecurityContext context, RetentionChange body) {
    return retentions.set(caller(context), body.periods(), Boolean.TRUE.equals(body.confirm()));
  }

  @POST
  @Path("retention/sweep")
  @Summary("Starts to remove what is due now, instead of within the hour.")
  public Retention sweepRetention(@Context SecurityContext context) {
    sweeps.request(caller(context));
    return retentions.get(caller(context));
  }

  @GET
  @Path("people/{person}")
  @Summary("All that the organisation holds about one person, as a file.")
  public StreamingOutput exportPerson(
      @Context SecurityContext context, @PathParam("person") String person) {
    return exports.of(caller(context), person)::writeTo;
  }
}
