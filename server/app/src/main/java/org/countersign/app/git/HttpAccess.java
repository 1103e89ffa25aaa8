package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.gateway.ProxiedRequests;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.eclipse.jgit.transport.http.JDKHttpConnectionFactory;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/** HTTPS with a token, which goes to the configured scheme, host and port and nowhere else. */
final class HttpAccess implements Access {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1]");
  private static final Pattern DENIED =
      Pattern.compile(
          "(?i)not authorized|authentication (is required|not supported)|not permitted on|: 40[13]\\b");

  private final URIish uri;
  private final Problems problems;
  private final Surroundings surroundings;
  private final String user;
  private final @Nullable String stored;

  HttpAccess(Remote remote, URIish uri, Problems problems, Surroundings surroundings) {
    this.uri = uri.setUser(null);
    this.problems = problems;
    this.surroundings = surroundings;
    user = Objects.requireNonNullElse(uri.getUser(), "x-access-token");
    stored = basic(remote.credential());
  }

  private @Nullable String authorization() {
    Supplier<String> token = problems.remote().token();
    return token == null ? stored : basic(token.get());
  }

  private @Nullable String basic(@Nullable String given) {
    String credential = Objects.requireNonNullElse(given, "").replace("\ufeff", "").strip();
    if (credential.isEmpty()) {
      return null;
    }
    if (uri.getScheme().equals("http") && !isLoopback(uri.getHost())) {
      throw problems.denied("its credential would travel unencrypted", "Use an https:// url.");
    }
    if (credential.contains("\n")) {
      throw problems.denied(
          "its credential has several lines, like an SSH key",
          "Set the secret to a token or user:token, or use an SSH url.");
    }
    String pair = credential.contains(":") ? credential : user + ":" + credential;
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  @Override
  public LfsServer.Link lfs(String operation) {
    String authorization = authorization();
    return new LfsServer.Link(
        URI.create(uri.toASCIIString().replaceFirst("(\\.git)?/*$", ".git/info/lfs")),
        authorization == null ? Map.of() : Map.of("Authorization", authorization));
  }

  @Override
  public Session open(Repository cache) throws IOException {
    Target target = problems.target(uri, uri.getScheme().equals("https") ? 443 : 80);
    EgressDecision.Allow route =
        problems.allowed(
            surroundings.uplink().decide(target, problems.remote().permitted().test(target)));
    TransportHttp transport = (TransportHttp) Transport.open(cache, uri);
    ProxiedRequests requests = surroundings.uplink().requests();
    Connections connections = new Connections(requests, target, route);
    transport.setHttpConnectionFactory(connections);
    return new Session() {
      @Override
      public Transport transport() {
        return transport;
      }

      @Override
      public Optional<Refusal> explain(IOException failure, String messages) {
        return HttpAccess.this.explain(connections, failure, messages);
      }

      @Override
      public void close() {
        transport.close();
        requests.close();
      }
    };
  }

  private Optional<Refusal> explain(Connections connections, IOException failure, String messages) {
    if (DENIED.matcher(messages).find()) {
      return Optional.of(
          problems.denied(
              stored == null && problems.remote().token() == null
                  ? "it asks for a credential"
                  : "it did not accept the credential",
              "Set the secret that `credential_secret` names to a token, or user:token, that may read and write it."));
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SSLException) {
        return Optional.of(
            problems.unreachable(
                "TLS failed: " + cause.getMessage(),
                "Check the host's name, and add your certificate authority as ca_bundle in the home's network.conf."));
      }
      if (cause instanceof SocketException || cause instanceof InterruptedIOException) {
        return Optional.empty();
      }
    }
    return advertisesSha256(connections) ? Optional.of(problems.sha256()) : Optional.empty();
  }

  /** A server in that format just hangs up on JGit, but says so in its greeting. */
  private boolean advertisesSha256(Connections connections) {
    try {
      String url = uri.toString().replaceFirst("/$", "") + "/info/refs?service=git-upload-pack";
      HttpConnection connection = connections.create(URI.create(url).toURL());
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout((int) surroundings.timeout().toMillis());
      connection.setReadTimeout((int) surroundings.timeout().toMillis());
      try (InputStream in = connection.getInputStream()) {
        return Names.raw(in.readNBytes(4096)).contains("object-format=sha256");
      }
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  /** Every request passes here, those after a redirect too. */
  private final class Connections implements HttpConnectionFactory {
    private final ProxiedRequests requests;

    private final Target target;
    private final EgressDecision.Allow route;

    Connections(ProxiedRequests requests, Target target, EgressDecision.Allow route) {
      this.requests = requests;
      this.target = target;
      this.route = route;
    }

    @Override
    public HttpConnection create(URL url) throws IOException {
      return create(url, null);
    }

    @Override
    public HttpConnection create(URL url, @Nullable Proxy proxy) throws IOException {
      int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
      if (!url.getProtocol().equals(uri.getScheme())
          || !url.getHost().equalsIgnoreCase(uri.getHost())
          || port != (uri.getPort() < 0 ? url.getDefaultPort() : uri.getPort())) {
        throw problems.denied(
            "it redirects to %s://%s:%d, and no other host is followed"
                .formatted(url.getProtocol(), url.getHost(), port),
            "If the repository has moved, put its new url in the team file.");
      }
      HttpConnection connection = adapted(url, requests.open(url, target, route));
      String authorization = authorization();
      if (authorization != null) {
        connection.setRequestProperty("Authorization", authorization);
      }
      return connection;
    }

    /** JGit wraps only what a URL opens. */
    private static HttpConnection adapted(URL url, HttpURLConnection request) throws IOException {
      URLStreamHandler handler =
          new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL ignored) {
              return request;
            }
          };
      return new JDKHttpConnectionFactory()
          .create(URL.of(URI.create(url.getProtocol() + "://proxied"), handler));
    }
  }
}
