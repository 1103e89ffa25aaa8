package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.integrity.IntegrityChecks;
import org.countersign.core.integrity.IntegrityReport;
import org.jspecify.annotations.Nullable;

/** The manifest of the enforcing parts, for the operator. */
@Service
@Path("integrity")
@Produces(MediaType.APPLICATION_JSON)
public final class IntegrityResource {
  /** The {@code difference} of a report, and each pin that may be lost. */
  public record ManifestConsent(String difference, @Nullable List<String> drop) {}

  private final IntegrityChecks checks;

  @Inject
  IntegrityResource(IntegrityChecks checks) {
    this.checks = checks;
  }

  @POST
  @Path("check")
  @Summary("Holds the replica that answers against the manifest.")
  public IntegrityReport checkIntegrity(@Context SecurityContext context) {
    return checks.check(caller(context));
  }

  @GET
  @Path("manifest")
  @Summary("The signed manifest, and its key.")
  public IntegrityChecks.SignedManifest getManifest(@Context SecurityContext context) {
    return checks.signed(caller(context));
  }

  @POST
  @Path("manifest")
  @Summary("Records a new manifest, if the difference is still the one that a check showed.")
  public IntegrityReport recordManifest(@Context SecurityContext context, ManifestConsent body) {
    return checks.record(
        caller(context), body.difference(), Objects.requireNonNullElse(body.drop(), List.of()));
  }
}
