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
import org.countersign.app.connector.Connectors;
import org.countersign.core.connector.ConnectorView;

/** A team's connectors. They are changed through the team file. */
@Service
@Path("teams/{team}/connectors")
@Produces(MediaType.APPLICATION_JSON)
public final class ConnectorResource {
  private final Connectors connectors;

  @Inject
  ConnectorResource(Connectors connectors) {
    this.connectors = connectors;
  }

  @GET
  @Summary("The team's connectors, and the bots that have them.")
  public ConnectorView.ConnectorList listConnectors(
      @Context SecurityContext context, @PathParam("team") String team) {
    return connectors.list(caller(context), team);
  }

  @POST
  @Path("{name}/listing")
  @Summary(
      "Asks a connector for its tools, and gives the state and digest of each. It stores nothing.")
  public ConnectorView.ListedTools listConnectorTools(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("name") String name) {
    return connectors.tools(caller(context), team, name);
  }
}
