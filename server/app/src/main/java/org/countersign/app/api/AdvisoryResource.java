package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.dependency.AdvisoryViews;
import org.countersign.app.dependency.Inventories;
import org.countersign.core.dependency.AdvisoryList;

/** The advisories that touch the caller's repositories. */
@Service
@Path("advisories")
@Produces(MediaType.APPLICATION_JSON)
public final class AdvisoryResource {
  private final AdvisoryViews views;
  private final Inventories inventories;

  @Inject
  AdvisoryResource(AdvisoryViews views, Inventories inventories) {
    this.views = views;
    this.inventories = inventories;
  }

  @GET
  @Summary(
      "The newest 200 advisories that touch the caller's repositories. `search` is part of an id, an alias or a package's name.")
  public AdvisoryList listAdvisories(
      @Context SecurityContext context,
      @QueryParam("team") @DefaultValue("") String team,
      @QueryParam("search") @DefaultValue("") String search) {
    return views.list(caller(context), team, search);
  }

  @POST
  @Path("refresh")
  @Summary(
      "Starts to read the dependencies of the caller's repositories now. Each is `due` until it is read.")
  public AdvisoryList refreshInventories(@Context SecurityContext context) {
    inventories.request(caller(context));
    return views.list(caller(context), "", "");
  }
}
