package org.countersign.app.api;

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
import org.countersign.app.Service;
import org.countersign.app.task.TaskFiles;
import org.countersign.core.file.Attachment;
import org.countersign.core.file.FilePreview;
import org.jspecify.annotations.Nullable;

/** A task's attachments, and the files that it changes. */
@Service
@Path("teams/{team}/tasks/{id}/files")
@Produces(MediaType.APPLICATION_JSON)
public final class TaskFileResource {
  private final TaskFiles files;

  @Inject
  TaskFileResource(TaskFiles files) {
    this.files = files;
  }

  @GET
  @Path("attachments")
  @Summary("The brief's attachments, with their digests.")
  public Attachment.Listing listAttachments(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return files.attachments(caller(context), team, id);
  }

  @GET
  @Path("attachment")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Summary("The attachment of this `name`, byte for byte.")
  public byte[] downloadAttachment(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("name") @DefaultValue("") String name) {
    return files.attachment(caller(context), team, id, name);
  }

  @GET
  @Path("preview")
  @Summary(
      "A file that the task changes, as the console shows it. `commit` is its head, the default, or its base.")
  public FilePreview previewTaskFile(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("commit") @Nullable String commit,
      @QueryParam("path") @DefaultValue("") String path) {
    return files.preview(caller(context), team, id, commit, path);
  }

  @GET
  @Path("content")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Summary("The same file, byte for byte.")
  public StreamingOutput downloadTaskFile(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("commit") @Nullable String commit,
      @QueryParam("path") @DefaultValue("") String path) {
    return files.file(caller(context), team, id, commit, path)::writeTo;
  }
}
