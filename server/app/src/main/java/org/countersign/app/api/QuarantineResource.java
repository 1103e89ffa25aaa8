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
import org.countersign.app.Service;
import org.countersign.app.quarantine.Letters;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.quarantine.Threads;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.quarantine.Letter;
import org.jspecify.annotations.Nullable;

/** Envelopes as people read, apply and send them. */
@Service
@Path("teams/{team}/envelopes")
@Produces(MediaType.APPLICATION_JSON)
public final class QuarantineResource {
  /**
   * What a person may add when they apply an envelope.
   *
   * @param falseAlarm an approver's reason to exempt what the scanner halts on
   * @param repository where a brief is to run, if the team has several
   */
  public record Applying(@Nullable String falseAlarm, @Nullable String repository) {}

  /** The reason goes to the peer. */
  public record Declining(String reason, @Nullable String falseAlarm) {}

  private final Quarantine quarantine;
  private final Letters letters;
  private final Threads threads;

  @Inject
  QuarantineResource(Quarantine quarantine, Letters letters, Threads threads) {
    this.quarantine = quarantine;
    this.letters = letters;
    this.threads = threads;
  }

  @GET
  @Summary(
      "The envelopes that are held in quarantine, or with `all` every one, without their content.")
  public EnvelopeLine.EnvelopeList listEnvelopes(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("all") boolean all,
      @QueryParam("before") @DefaultValue("") String before) {
    return threads.envelopes(caller(context), team, all, before);
  }

  @POST
  @Summary("Sends a brief, a question, an answer or knowledge to a peer.")
  public EnvelopeLine sendEnvelope(
      @Context SecurityContext context, @PathParam("team") String team, Letter body) {
    return letters.send(caller(context), team, body);
  }

  @GET
  @Path("{id}")
  @Summary("An envelope. One that is held has its findings, and what applying will do.")
  public EnvelopeView getEnvelope(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return quarantine.get(caller(context), team, id);
  }

  @POST
  @Path("{id}/apply")
  @Summary("Takes a held envelope in, and queues its receipt.")
  public EnvelopeView applyEnvelope(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Applying body) {
    return quarantine.apply(caller(context), team, id, body.falseAlarm(), body.repository());
  }

  @POST
  @Path("{id}/decline")
  @Summary("Turns a held envelope down. Its receipt tells the peer the reason.")
  public EnvelopeView declineEnvelope(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      Declining body) {
    return quarantine.decline(caller(context), team, id, body.reason(), body.falseAlarm());
  }
}
