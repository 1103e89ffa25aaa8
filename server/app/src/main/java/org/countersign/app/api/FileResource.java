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
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.file.FileParts;
import org.countersign.app.file.KeptFiles;
import org.countersign.app.file.Uploads;
import org.countersign.core.file.FileHistory;
import org.countersign.core.file.FileList;
import org.countersign.core.file.FilePart;
import org.countersign.core.file.FilePreview;
import org.countersign.core.file.FilesStored;
import org.countersign.core.file.NewFile;
import org.jspecify.annotations.Nullable;

/**
 * The files of a repository that the server keeps. {@code repository} is for a team with several.
 */
@Service
@Path("teams/{team}/files")
@Produces(MediaType.APPLICATION_JSON)
public final class FileResource {
  /** {@code falseAlarm} is an approver's reason to exempt what the scanner finds. */
  public record FileUpload(
      List<NewFile> files,
      @Nullable String repository,
      @Nullable Boolean replace,
      @Nullable String falseAlarm) {}

  public record FileRemoval(String path, @Nullable String repository) {}

  public record PartTaken(UUID upload) {}

  private final KeptFiles files;
  private final Uploads uploads;
  private final FileParts parts;

  @Inject
  FileResource(KeptFiles files, Uploads uploads, FileParts parts) {
    this.files = files;
    this.uploads = uploads;
    this.parts = parts;
  }

  @GET
  @Summary("The files, now or at a `commit` of the history.")
  public FileList listFiles(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("repository") @Nullable String repository,
      @QueryParam("commit") @Nullable String commit) {
    return files.list(caller(context), team, repository, commit);
  }

  @POST
  @Summary(
      "Uploads files, as one signed commit. Each has a `name`, and `data` in base64 or the `upload` id of its parts.")
  public FilesStored uploadFiles(
      @Context SecurityContext context, @PathParam("team") String team, FileUpload body) {
    return uploads.upload(
        caller(context),
        team,
        body.repository(),
        body.files(),
        Boolean.TRUE.equals(body.replace()),
        body.falseAlarm());
  }

  @POST
  @Path("parts")
  @Summary(
      "Takes up to 1 MiB of a file to upload or attach, in base64. Choose one `upload` id for all its parts, and start at position 0.")
  public PartTaken addFilePart(
      @Context SecurityContext context, @PathParam("team") String team, FilePart body) {
    parts.add(caller(context), team, body);
    return new PartTaken(body.upload());
  }

  @POST
  @Path("discard")
  @Summary("Takes back the parts of a file that is not used after all.")
  public PartTaken discardFileParts(
      @Context SecurityContext context, @PathParam("team") String team, PartTaken body) {
    parts.discard(caller(context), team, body.upload());
    return body;
  }

  @POST
  @Path("remove")
  @Summary("Removes a file. It stays in the history.")
  public FilesStored removeFile(
      @Context SecurityContext context, @PathParam("team") String team, FileRemoval body) {
    return uploads.remove(caller(context), team, body.repository(), body.path());
  }

  @GET
  @Path("preview")
  @Summary("A file as the console shows it.")
  public FilePreview previewFile(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("repository") @Nullable String repository,
      @QueryParam("commit") @Nullable String commit,
      @QueryParam("path") @DefaultValue("") String path) {
    return files.preview(caller(context), team, repository, commit, path);
  }

  @GET
  @Path("content")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Summary("A file, byte for byte.")
  public StreamingOutput downloadFile(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("repository") @Nullable String repository,
      @QueryParam("commit") @Nullable String commit,
      @QueryParam("path") @DefaultValue("") String path) {
    return files.file(caller(context), team, repository, commit, path)::writeTo;
  }

  @GET
  @Path("zip")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Summary("All files, as a ZIP archive.")
  public StreamingOutput downloadFiles(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("repository") @Nullable String repository,
      @QueryParam("commit") @Nullable String commit) {
    return files.zip(caller(context), team, repository, commit)::writeTo;
  }

  @GET
  @Path("history")
  @Summary(
      "Uploads, removals and merges, newest first: all, or those of one `path`. `before` takes a page's `next`.")
  public FileHistory getFileHistory(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("repository") @Nullable String repository,
      @QueryParam("path") @Nullable String path,
      @QueryParam("before") @Nullable Integer before) {
    return files.history(caller(context), team, repository, path, before);
  }
}
