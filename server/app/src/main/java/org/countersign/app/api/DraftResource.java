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
import org.countersign.app.Service;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.Drafts;
import org.countersign.core.lead.DraftView;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** Briefs that wait for a person. */
@Service
@Path("teams/{team}/drafts")
@Produces(MediaType.APPLICATION_JSON)
public final class DraftResource {
  public record DraftList(List<DraftView> drafts) {}

  public record NewDraft(String brief) {}

  /** With a {@code revision}, it holds only for that one. */
  public record DraftEdit(String brief, @Nullable Integer revision) {}

  public record DraftConfirmation(@Nullable Integer revision) {}

  private final Drafts drafts;

  @Inject
  DraftResource(Drafts drafts) {
    this.drafts = drafts;
  }

  @GET
  @Summary("The 200 newest open drafts. With `all`, ended ones count too.")
  public DraftList listDrafts(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("all") boolean all) {
    return new DraftList(drafts.list(caller(context), team, all));
  }

  @POST
  @Summary("Checks a brief, and keeps it as a draft.")
  public DraftView makeDraft(
      @Context SecurityContext context, @PathParam("team") String team, NewDraft body) {
    return drafts.make(Asker.person(caller(context), team), body.brief());
  }

  @GET
  @Path("{id}")
  @Summary("One draft.")
  public DraftView getDraft(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return drafts.get(caller(context), team, id);
  }

  @PUT
  @Path("{id}")
  @Summary("Replaces an open draft's brief. With `revision`, only if it is still that one.")
  public DraftView editDraft(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      DraftEdit body) {
    return drafts.edit(caller(context), team, id, body.brief(), body.revision());
  }

  @POST
  @Path("{id}/confirm")
  @Summary(
      "Submits the draft as the caller's task, once. With `revision`, only if it is still that one.")
  public TaskView confirmDraft(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      DraftConfirmation body) {
    return drafts.confirm(caller(context), team, id, body.revision());
  }

  @POST
  @Path("{id}/drop")
  @Summary("Ends an open draft, and deletes its text.")
  public DraftView dropDraft(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return drafts.drop(caller(context), team, id);
  }
}
