package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.team.Connections;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** Connection tests. */
@Service
@Path("connection-tests")
@Produces(MediaType.APPLICATION_JSON)
public final class ConnectionResource {
  /**
   * A {@code team}, or the {@code text} of a team file. All are tried, unless one of them is named;
   * {@code secret} is then used in place of the stored one.
   */
  public record ConnectionOrder(
      @Nullable String team,
      @Nullable String text,
      @Nullable String directory,
      @Nullable String repository,
      @Nullable String provider,
      @Nullable String connector,
      @Nullable String secret) {}

  public record ConnectionList(List<ConnectionReport> connections) {}

  private final Connections connections;

  @Inject
  ConnectionResource(Connections connections) {
    this.connections = connections;
  }

  @POST
  @Summary(
      "Tries the repositories, providers and connectors of a team, or of a team file. It stores nothing.")
  public ConnectionList testConnections(@Context SecurityContext context, ConnectionOrder body) {
    Connections.Choice choice =
        new Connections.Choice(body.repository(), body.provider(), body.connector(), body.secret());
    String team = body.team();
    String text = body.text();
    if (team != null && text == null) {
      return new ConnectionList(connections.test(caller(context), team, choice));
    }
    if (team != null || text == null) {
      throw JsonBodies.bad("The request needs either the member 'team' or the member 'text'.");
    }
    TeamSpec policy = TeamFile.parse(text, "team file", TeamResource.folder(body.directory()));
    return new ConnectionList(connections.test(caller(context), policy, choice));
  }
}
