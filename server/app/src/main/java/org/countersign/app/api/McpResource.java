package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import org.countersign.app.Service;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.McpServer;

/** The lead's tools, over MCP's Streamable HTTP. It opens no stream, so a GET gets 405. */
@Service
@Path("teams/{team}/mcp")
@Produces(MediaType.APPLICATION_JSON)
public final class McpResource {
  private final McpServer server;

  @Inject
  McpResource(McpServer server) {
    this.server = server;
  }

  @POST
  @Summary(
      "Takes one JSON-RPC message of the Model Context Protocol. A notification gets 202. A token without `work` is offered only the tools that read.")
  public Response callMcp(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @HeaderParam("MCP-Protocol-Version") @DefaultValue("") String revision,
      InputStream body)
      throws IOException {
    if (!revision.isEmpty() && !McpServer.REVISIONS.contains(revision)) {
      throw JsonBodies.bad(
          "The server speaks these revisions of MCP: %s."
              .formatted(String.join(", ", McpServer.REVISIONS)));
    }
    return server
        .answer(Asker.person(caller(context), team), new String(JsonBodies.bytes(body), UTF_8))
        .map(answer -> Response.ok(answer.getBytes(UTF_8)))
        .orElseGet(Response::accepted)
        .build();
  }
}
