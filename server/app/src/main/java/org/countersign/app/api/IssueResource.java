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
import org.countersign.app.issue.Issues;
import org.countersign.core.issue.IssuesView;
import org.jspecify.annotations.Nullable;

/** The forges' labelled issues, which become drafts. */
@Service
@Path("teams/{team}/issues")
@Produces(MediaType.APPLICATION_JSON)
public final class IssueResource {
  /** A team with one repository need not name it. */
  public record IssueChoice(@Nullable String repository, long number) {}

  private final Issues issues;

  @Inject
  IssueResource(Issues issues) {
    this.issues = issues;
  }

  @GET
  @Summary(
      "The webhook's path, each repository's last look and delivery, and the issues that were seen.")
  public IssuesView listIssues(@Context SecurityContext context, @PathParam("team") String team) {
    return issues.list(caller(context), team);
  }

  @POST
  @Path("look")
  @Summary("Asks the forges for their labelled issues now.")
  public IssuesView lookForIssues(
      @Context SecurityContext context, @PathParam("team") String team) {
    return issues.look(caller(context), team);
  }

  @POST
  @Path("again")
  @Summary("Makes a new draft of an issue whose draft has ended, from its text of now.")
  public IssuesView draftIssueAgain(
      @Context SecurityContext context, @PathParam("team") String team, IssueChoice body) {
    return issues.again(caller(context), team, body.repository(), body.number());
  }
}
