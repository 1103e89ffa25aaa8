package org.countersign.gateway;

import static java.lang.System.Logger.Level.WARNING;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import org.countersign.core.sandbox.SandboxPaths;
import org.jspecify.annotations.Nullable;

/** Tells the requests on one connection apart: tunnel, plain HTTP, model call, or MCP. */
final class Router {
  private static final System.Logger LOG = System.getLogger(Router.class.getName());

  private final EgressProxy hosts;
  private final @Nullable ModelProxy model;
  private final McpEndpoint tools;

  Router(EgressProxy hosts, @Nullable ModelProxy model, McpEndpoint tools) {
    this.tools = tools;
    this.hosts = hosts;
    this.model = model;
  }

  void serve(Client client) throws IOException {
    try {
      HttpRequest request = client.nextRequest();
      while (request != null) {
        route(client, request);
        request = client.staysOpen() ? client.nextRequest() : null;
      }
    } catch (Declined declined) {
      client.answer(declined.answer());
    } catch (ProtocolException e) {
      client.answer(Answer.text(400, "The request cannot be read: " + e.getMessage() + "."));
    } catch (RuntimeException e) {
      LOG.log(WARNING, "A request from a sandbox failed", e);
      client.answer(Answer.text(500, "The gateway failed. The server's log has the cause."));
    }
    client.finish();
  }

  void end() {
    tools.end();
    if (model != null) {
      model.dropHeldAnswers();
    }
  }

  private void route(Client client, HttpRequest request) throws IOException, Declined {
    List<String> codings = request.headers().getAll("transfer-encoding");
    if (codings.size() > 1 || !codings.stream().allMatch("chunked"::equalsIgnoreCase)) {
      throw new Declined(400, "The only transfer encoding that the gateway reads is chunked.");
    }
    String uri = request.uri();
    if (request.method().equals(HttpMethod.CONNECT)) {
      hosts.tunnel(client, uri);
    } else if (uri.startsWith(SandboxPaths.GATEWAY_URL + "/")) {
      answer(client, request, uri.substring(SandboxPaths.GATEWAY_URL.length()));
    } else if (uri.startsWith("/")) {
      answer(client, request, uri);
    } else {
      hosts.forward(client, request);
    }
  }

  private void answer(Client client, HttpRequest request, String path)
      throws IOException, Declined {
    if (path.startsWith(SandboxPaths.MCP_PREFIX)) {
      tools.serve(client, request, path.substring(SandboxPaths.MCP_PREFIX.length()));
    } else if (model == null) {
      throw new Declined(403, "This run has no model. Only a bot with a provider can call one.");
    } else {
      model.call(client, request, path);
    }
  }
}
