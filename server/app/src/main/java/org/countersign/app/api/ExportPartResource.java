package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.imports.ExportParts;
import org.countersign.core.file.FilePart;

/** An export that is larger than a request. */
@Service
@Path("export-parts")
@Produces(MediaType.APPLICATION_JSON)
public final class ExportPartResource {
  private final ExportParts parts;

  @Inject
  ExportPartResource(ExportParts parts) {
    this.parts = parts;
  }

  @POST
  @Summary(
      "Takes up to 1 MiB of a team's export, in base64, for an import that names its `upload`. Position 0 drops what you sent before.")
  public void addExportPart(@Context SecurityContext context, FilePart body) {
    parts.add(caller(context), body);
  }
}
