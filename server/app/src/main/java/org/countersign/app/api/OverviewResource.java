package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.task.Overviews;
import org.countersign.core.task.Overview;

/** The caller's overview. */
@Service
@Path("overview")
@Produces(MediaType.APPLICATION_JSON)
public final class OverviewResource {
  private final Overviews overviews;

  @Inject
  OverviewResource(Overviews overviews) {
    this.overviews = overviews;
  }

  @GET
  @Summary(
      "What waits for the caller, what runs, what it costs and what was refused, in all their teams.")
  public Overview getOverview(@Context SecurityContext context) {
    return overviews.of(caller(context));
  }
}
