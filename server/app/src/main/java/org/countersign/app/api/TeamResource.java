package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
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
import java.nio.file.Paths;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.budget.Spending;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.request.Changed;
import org.countersign.core.team.Applied;
import org.jspecify.annotations.Nullable;

/** Teams and their secrets. */
@Service
@Path("teams")
@Produces(MediaType.APPLICATION_JSON)
public final class TeamResource {

  public record TeamList(List<TeamView> teams) {}

  /**
   * {@code file} names it in errors; relative paths in it start from {@code directory}. With {@code
   * replaces}, it is applied only over the file of that SHA-256.
   */
  public record TeamFile(
      String text,
      @Nullable String file,
      @Nullable String directory,
      @Nullable Boolean dryRun,
      @Nullable String replaces) {}

  public record SecretValue(String value) {}

  private final Teams teams;
  private final TeamChanges changes;
  private final SecretChanges secrets;
  private final Spending spending;

  @Inject
  TeamResource(Teams teams, TeamChanges changes, SecretChanges secrets, Spending spending) {
    this.spending = spending;
    this.teams = teams;
    this.changes = changes;
    this.secrets = secrets;
  }

  @GET
  @Summary("The caller's teams.")
  public TeamList listTeams(@Context SecurityContext context) {
    return new TeamList(teams.list(caller(context)));
  }

  @POST
  @Summary("Creates or updates a team from a team file.")
  public Applied applyTeamFile(@Context SecurityContext context, TeamFile body) {
    return changes.apply(
        caller(context),
        body.text(),
        Objects.requireNonNullElse(body.file(), "team file"),
        folder(body.directory()),
        Objects.requireNonNullElse(body.dryRun(), false),
        body.replaces());
  }

  static java.nio.file.@Nullable Path folder(@Nullable String directory) {
    if (directory != null && (!directory.startsWith("/") || directory.contains("\0"))) {
      throw JsonBodies.bad("The directory must be an absolute path.");
    }
    return directory == null ? null : Paths.get(directory);
  }

  @GET
  @Path("{team}")
  @Summary("One team.")
  public TeamView getTeam(@Context SecurityContext context, @PathParam("team") String team) {
    return teams.get(caller(context), team);
  }

  @GET
  @Path("{team}/file")
  @Produces("application/yaml")
  @Summary("The team file as it was last applied.")
  public byte[] getTeamFile(@Context SecurityContext context, @PathParam("team") String team) {
    return teams.definition(caller(context), team).getBytes(UTF_8);
  }

  @PUT
  @Path("{team}/secrets/{name}")
  @Summary("Sets a secret, once that is approved. No route reads it back.")
  public Changed setSecret(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("name") String name,
      SecretValue body) {
    return secrets.set(caller(context), team, name, body.value());
  }

  @GET
  @Path("{team}/spend")
  @Summary("What model calls have used, by day, bot and task, and how the budgets stand.")
  public SpendReport getSpend(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("days") @DefaultValue("30") int days) {
    return spending.report(caller(context), team, days);
  }
}
