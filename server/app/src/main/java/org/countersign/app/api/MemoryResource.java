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
import org.countersign.app.memory.Memory;
import org.countersign.app.memory.Proposals;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.Proposed;

/** Searches a team's memory, and decides on what bots propose for it. */
@Service
@Path("teams/{team}/memory")
@Produces(MediaType.APPLICATION_JSON)
public final class MemoryResource {
  private final Memory memory;
  private final Proposals proposals;

  @Inject
  MemoryResource(Memory memory, Proposals proposals) {
    this.memory = memory;
    this.proposals = proposals;
  }

  @GET
  @Path("search")
  @Summary("The pages, decisions, receipts and tasks that have all of the words, the best first.")
  public Hit.Found searchMemory(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("words") @DefaultValue("") String words,
      @QueryParam("kind") @DefaultValue("") String kind,
      @QueryParam("skip") @DefaultValue("0") int skip,
      @QueryParam("limit") @DefaultValue("20") int limit) {
    return memory.search(caller(context), team, words, kind, skip, limit);
  }

  @GET
  @Path("links/{id}")
  @Summary("What is linked to a task, a page or a decision.")
  public Hit.Links getLinks(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return memory.links(caller(context), team, id);
  }

  @GET
  @Path("proposals")
  @Summary("What bots have proposed to remember, and waits for a person.")
  public Proposed.Waiting listProposals(
      @Context SecurityContext context, @PathParam("team") String team) {
    return proposals.list(caller(context), team);
  }

  @POST
  @Path("proposals/{id}/confirm")
  @Summary("Makes a page of the proposal. Members of the body replace what was proposed.")
  public PageView confirmProposal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      PageEdit body) {
    return proposals.confirm(caller(context), team, id, body);
  }

  @POST
  @Path("proposals/{id}/decline")
  @Summary("Deletes the proposal.")
  public Proposed declineProposal(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return proposals.decline(caller(context), team, id);
  }
}
