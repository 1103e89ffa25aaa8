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
import org.countersign.app.task.EvidenceNotes;
import org.countersign.core.task.NotesView;
import org.jspecify.annotations.Nullable;

/** Evidence as git notes. */
@Service
@Path("teams/{team}/evidence-notes")
@Produces(MediaType.APPLICATION_JSON)
public final class NoteResource {

  public record NotePush(@Nullable Boolean all) {}

  private final EvidenceNotes notes;

  @Inject
  NoteResource(EvidenceNotes notes) {
    this.notes = notes;
  }

  @GET
  @Summary("Which merged tasks have their evidence in the repository, as git notes.")
  public NotesView listEvidenceNotes(
      @Context SecurityContext context, @PathParam("team") String team) {
    return notes.list(caller(context), team);
  }

  @POST
  @Summary("Queues the notes that are not stored. With `all`, the stored ones are written anew.")
  public NotesView pushEvidenceNotes(
      @Context SecurityContext context, @PathParam("team") String team, NotePush body) {
    return notes.push(caller(context), team, Boolean.TRUE.equals(body.all()));
  }
}
