package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Target;
import org.countersign.gateway.ProxiedRequests;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The batch API of Git LFS, with its basic transfers. Each address that it gives passes the permit
 * checks, and a request's headers go only to the scheme, host and port that they were given for.
 */
record LfsServer(Access access, Problems problems, Surroundings surroundings) implements LfsRemote {
  static final int LONGEST_ANSWER = 4 << 20;
  private static final int BATCH = 100;
  private static final int MOST_REDIRECTS = 3;
  private static final String TYPE = "application/vnd.git-lfs+json";
  private static final Pattern OWN_HEADER =
      Pattern.compile("(?i)host|connection|content-length|transfer-encoding");

  /** An address, and the headers that open it. */
  record Link(URI href, Map<String, String> headers) {
    static Link of(JsonNode json) {
      Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      json.path("header")
          .properties()
          .forEach(field -> headers.put(field.getKey(), field.getValue().asString()));
      headers.keySet().removeIf(OWN_HEADER.asMatchPredicate());
      return new Link(URI.create(json.path("href").asString()), headers);
    }

    /** The other link, with this one's headers too if it leads to the same service. */
    Link onTo(Link other) {
      if (!href.getScheme().equalsIgnoreCase(other.href.getScheme())
          || !target().equals(other.target())) {
        return other;
      }
      Map<String, String> both = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      both.putAll(headers);
      both.putAll(other.headers);
      return new Link(other.href, both);
    }

    Optional<Target> target() {
      return Target.ofUrl(href.getScheme() + "://" + href.getRawAuthority());
    }
  }

  private interface Transfer {
    void run(ProxiedRequests requests, Link endpoint, LfsPointer pointer, JsonNode answer)
        throws IOException;
  }

  @Override
  public void download(List<LfsPointer> wanted, LfsStore store) {
    inBatches(
        "download",
        wanted,
        (requests, endpoint, pointer, answer) -> {
          JsonNode action = answer.path("actions").path("download");
          if (action.isObject()) {
            try (InputStream in = get(requests, endpoint.onTo(Link.of(action)))) {
              store.take(pointer, in);
            }
          }
        });
  }

  @Override
  public void upload(List<LfsPointer> objects, LfsStore store) {
    inBatches(
        "upload",
        objects,
        (requests, endpoint, pointer, answer) -> {
          if (!answer.isObject() || answer.has("error")) {
            throw refused(
                "did not take an object: "
                    + answer.path("error").path("message").asString("no reason given"));
          }
          JsonNode actions = answer.path("actions");
          if (actions.hasNonNull("upload")) {
            Path file = store.file(pointer);
            HttpURLConnection put =
                request(
                    requests,
                    "PUT",
                    endpoint.onTo(Link.of(actions.get("upload"))),
                    "application/octet-stream");
            put.setDoOutput(true);
            put.setFixedLengthStreamingMode(Math.toIntExact(pointer.size()));
            Files.copy(file, put.getOutputStream());
            body(put).close();
            if (actions.hasNonNull("verify")) {
              post(requests, endpoint.onTo(Link.of(actions.get("verify"))), named(pointer)).close();
            }
          }
        });
  }

  /** No cause is attached: it can quote the remote, which can quote the credential. */
  private void inBatches(String operation, List<LfsPointer> all, Transfer transfer) {
    try (ProxiedRequests requests = surroundings.uplink().requests()) {
      for (int from = 0; from < all.size(); from += BATCH) {
        List<LfsPointer> some = all.subList(from, Math.min(all.size(), from + BATCH));
        // Asked each time, since what SSH gives expires.
        Link endpoint = access.lfs(operation);
        Link batch =
            new Link(
                URI.create(endpoint.href().toString().replaceFirst("/*$", "/objects/batch")),
                endpoint.headers());
        Map<String, Object> question =
            Map.of(
                "operation",
                operation,
                "transfers",
                List.of("basic"),
                "objects",
                some.stream().map(LfsServer::named).toList());
        Map<String, JsonNode> answers = new HashMap<>();
        try (InputStream in = post(requests, batch, question)) {
          Json.MAPPER
              .readTree(in.readNBytes(LONGEST_ANSWER))
              .path("objects")
              .forEach(each -> answers.put(each.path("oid").asString(), each));
        }
        for (LfsPointer pointer : some) {
          transfer.run(
              requests,
              endpoint,
              pointer,
              answers.getOrDefault(pointer.oid(), Json.MAPPER.missingNode()));
        }
      }
    } catch (JacksonException | IllegalArgumentException e) {
      throw refused("gave an answer that cannot be read");
    } catch (IOException e) {
      throw problems.unreachable("the transfer of LFS objects failed: " + e.getMessage(), "Retry.");
    }
  }

  private static Map<String, Object> named(LfsPointer pointer) {
    return Map.of("oid", pointer.oid(), "size", pointer.size());
  }

  private InputStream get(ProxiedRequests requests, Link first) throws IOException {
    Link link = first;
    for (int hop = 0; ; hop++) {
      HttpURLConnection get = request(requests, "GET", link, null);
      String location = get.getResponseCode() / 100 == 3 ? get.getHeaderField("Location") : null;
      if (location == null || hop == MOST_REDIRECTS) {
        return body(get);
      }
      get.disconnect();
      link = link.onTo(new Link(link.href().resolve(location), Map.of()));
    }
  }

  private InputStream post(ProxiedRequests requests, Link link, Object json) throws IOException {
    byte[] bytes = Json.write(json).getBytes(UTF_8);
    HttpURLConnection post = request(requests, "POST", link, TYPE);
    post.setRequestProperty("Accept", TYPE);
    post.setDoOutput(true);
    post.setFixedLengthStreamingMode(bytes.length);
    post.getOutputStream().write(bytes);
    return body(post);
  }

  private HttpURLConnection request(
      ProxiedRequests requests, String method, Link link, @Nullable String type)
      throws IOException {
    Target target = link.target().orElseThrow(() -> refused("gave an address that cannot be used"));
    boolean plain =
        problems.remote().url().startsWith("http://")
            || HttpAccess.isLoopback(target.host().toString());
    if (!link.href().getScheme().matches(plain ? "https?" : "https")) {
      throw refused("gave an address without TLS, at " + target);
    }
    HttpURLConnection request =
        requests.open(
            link.href().toURL(),
            target,
            problems.allowed(
                surroundings.uplink().decide(target, problems.remote().permitted().test(target))));
    request.setRequestMethod(method);
    request.setReadTimeout((int) surroundings.timeout().toMillis());
    request.setRequestProperty("User-Agent", "Countersign");
    if (type != null) {
      request.setRequestProperty("Content-Type", type);
    }
    link.headers().forEach(request::setRequestProperty);
    return request;
  }

  private InputStream body(HttpURLConnection request) throws IOException {
    int status = request.getResponseCode();
    if (status / 100 == 2) {
      return request.getInputStream();
    }
    if (status == 429 || (status >= 500 && status != 501 && status != 507)) {
      throw new IOException("the status is " + status);
    }
    throw refused(
        switch (status) {
          case 401, 403 -> "did not accept the credential";
          case 404, 405, 501 -> "is not there, or is turned off";
          case 413, 507, 509 -> "has no room for the object";
          default -> "answered with the status " + status;
        });
  }

  private Refusal refused(String what) {
    return problems.lfs("its LFS server " + what);
  }
}
