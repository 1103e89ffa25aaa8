package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.threat.Imports;
import org.countersign.app.threat.Refreshes;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.app.threat.ThreatViews;
import org.countersign.core.threat.BundlePart;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatView;

/** Threat intelligence: its state, its settings and its bundles. */
@Service
@Path("threats")
@Produces(MediaType.APPLICATION_JSON)
public final class ThreatResource {
  private final ThreatViews views;
  private final ThreatChanges changes;
  private final Refreshes refreshes;
  private final Imports imports;

  @Inject
  ThreatResource(ThreatViews views, ThreatChanges changes, Refreshes refreshes, Imports imports) {
    this.views = views;
    this.changes = changes;
    this.refreshes = refreshes;
    this.imports = imports;
  }

  public record BundleUpload(UUID upload) {}

  @GET
  @Summary("The settings, and the state and age of each feed's snapshot.")
  public ThreatView getThreats(@Context SecurityContext context) {
    return views.of(caller(context));
  }

  @PUT
  @Summary("Changes the settings that are given. An empty address takes a mirror away.")
  public ThreatView setThreats(@Context SecurityContext context, ThreatChange body) {
    changes.apply(caller(context), body);
    return views.of(caller(context));
  }

  @POST
  @Path("refresh")
  @Summary("Starts to fetch each feed now.")
  public ThreatView refreshThreats(@Context SecurityContext context) {
    refreshes.request(caller(context));
    return views.of(caller(context));
  }

  @POST
  @Path("parts")
  @Summary(
      "Takes up to 1 MiB of a bundle, in base64. Choose one `upload` id for all parts, and start at position 0.")
  public BundleUpload addBundlePart(@Context SecurityContext context, BundlePart body) {
    imports.add(caller(context), body);
    return new BundleUpload(body.upload());
  }

  @POST
  @Path("import")
  @Summary("Imports the bundle whose parts were sent.")
  public ThreatView importBundle(@Context SecurityContext context, BundleUpload body) {
    imports.finish(caller(context), body.upload());
    return views.of(caller(context));
  }
}
