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
import org.countersign.app.Service;
import org.countersign.app.memory.Pages;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageView;
import org.jspecify.annotations.Nullable;

/** Knowledge pages. */
@Service
@Path("teams/{team}/pages")
@Produces(MediaType.APPLICATION_JSON)
public final class PageResource {
  private final Pages pages;

  @Inject
  PageResource(Pages pages) {
    this.pages = pages;
  }

  @GET
  @Summary("The knowledge pages, or with `all` the retired ones too.")
  public PageView.Lines listPages(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("all") boolean all) {
    return pages.list(caller(context), team, all);
  }

  @POST
  @Summary("Makes a page of `title` and `text`.")
  public PageView createPage(
      @Context SecurityContext context, @PathParam("team") String team, PageEdit body) {
    return pages.create(caller(context), team, body);
  }

  @GET
  @Path("{id}")
  @Summary("A page with its history, as its current version or `version` has it.")
  public PageView getPage(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      @QueryParam("version") @Nullable Integer version) {
    return pages.get(caller(context), team, id, version);
  }

  @PUT
  @Path("{id}")
  @Summary(
      "Saves an edit of the version `base`. One that collides is kept in the history, and refused.")
  public PageView savePage(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id,
      PageEdit body) {
    return pages.save(caller(context), team, id, body);
  }

  @POST
  @Path("{id}/retire")
  @Summary("Takes the page out of search and extracts. Saving it brings it back.")
  public PageView retirePage(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return pages.retire(caller(context), team, id);
  }
}
