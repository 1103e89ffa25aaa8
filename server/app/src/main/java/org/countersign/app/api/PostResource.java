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
import org.countersign.app.Service;
import org.countersign.app.post.ByHand;
import org.countersign.app.post.Post;
import org.countersign.core.file.NewFile;
import org.countersign.core.post.CarriedFile;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.PostRequests;
import org.countersign.core.post.Pulled;
import org.countersign.core.post.Tally;

/** The outbox, and the ways by which envelopes travel. */
@Service
@Path("teams/{team}/outbox")
@Produces(MediaType.APPLICATION_JSON)
public final class PostResource {
  private final Post post;
  private final ByHand byHand;

  @Inject
  PostResource(Post post, ByHand byHand) {
    this.post = post;
    this.byHand = byHand;
  }

  @GET
  @Summary("What the team has sent, how the ways to its peers stand, and what it has refused.")
  public OutboxView getOutbox(@Context SecurityContext context, @PathParam("team") String team) {
    return post.outbox(caller(context), team);
  }

  @POST
  @Path("pull")
  @Summary("Pulls the mailboxes and sends what waits, now.")
  public Pulled pullEnvelopes(
      @Context SecurityContext context,
      @PathParam("team") String team,
      PostRequests.PullMail body) {
    return post.pull(caller(context), team, body.peer());
  }

  @POST
  @Path("export")
  @Summary("What is outstanding for a peer, as a file to carry. It then counts as sent.")
  public CarriedFile exportEnvelopes(
      @Context SecurityContext context,
      @PathParam("team") String team,
      PostRequests.ExportMail body) {
    return byHand.export(caller(context), team, body.peer(), Boolean.TRUE.equals(body.again()));
  }

  @POST
  @Path("import")
  @Summary("Takes a file of envelopes in. Each line stands alone.")
  public Tally importEnvelopes(
      @Context SecurityContext context, @PathParam("team") String team, NewFile body) {
    return byHand.take(caller(context), team, body);
  }

  @POST
  @Path("resume")
  @Summary("Follows the stopped refs of a peer's mailbox again, as they are now.")
  public OutboxView resumeMailbox(
      @Context SecurityContext context,
      @PathParam("team") String team,
      PostRequests.ResumeMailbox body) {
    return post.resume(caller(context), team, body.peer());
  }

  @POST
  @Path("withdraw")
  @Summary("Gives up an envelope that has not left.")
  public OutboxView withdrawEnvelope(
      @Context SecurityContext context,
      @PathParam("team") String team,
      PostRequests.WithdrawEnvelope body) {
    return post.withdraw(caller(context), team, body.envelope());
  }
}
