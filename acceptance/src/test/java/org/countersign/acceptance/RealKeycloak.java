package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.serving.Form;
import tools.jackson.databind.JsonNode;

/** Keycloak with a database in memory, which the build unpacks for {@code --all}. */
final class RealKeycloak implements AutoCloseable {
  static final String PASSWORD = "plum-77";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String address = "127.0.0.1:" + TlsProxy.freePort();

  private final Process process;
  private final Path log;

  /** Returns at once, so that other things can start meanwhile. */
  RealKeycloak(Path folder, String publicUrl) throws IOException {
    Path script;
    try (Stream<Path> versions =
        Files.list(Installation.CHECKOUT.resolve("acceptance/target/keycloak"))) {
      script = versions.sorted().toList().getLast().resolve("bin/kc.sh");
    }
    log = folder.resolve("keycloak.log");
    ProcessBuilder builder =
        new ProcessBuilder(
                "sh",
                script.toString(),
                "start-dev",
                "--db=dev-mem",
                "--http-host=127.0.0.1",
                "--http-port=" + address.replaceAll(".*:", ""),
                "--hostname=" + publicUrl)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "JAVA_OPTS_APPEND",
                "-XX:TieredStopAtLevel=1",
                "KC_BOOTSTRAP_ADMIN_USERNAME",
                "admin",
                "KC_BOOTSTRAP_ADMIN_PASSWORD",
                PASSWORD));
    process = builder.start();
  }

  void awaitServing() {
    Installation.await(
        "Keycloak",
        () -> {
          try {
            String said = Files.readString(log);
            assertThat(process.isAlive()).as(said).isTrue();
            return said.contains("Listening on") && adminToken().statusCode() == 200;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Returns the user's id. Their password is {@link #PASSWORD}. */
  String addUser(String name, String... seats) {
    admin(
        "POST",
        "/users",
        Map.of(
            "username",
            name,
            "firstName",
            name,
            "lastName",
            "account",
            "email",
            name + "@example.org",
            "enabled",
            true,
            "groups",
            Stream.of(seats).map("/countersign/"::concat).toList(),
            "credentials",
            List.of(Map.of("type", "password", "value", PASSWORD))));
    return admin("GET", "/users?exact=true&username=" + name, null).at("/0/id").asString();
  }

  void leave(String user, String seat) {
    String group = admin("GET", "/group-by-path/countersign/" + seat, null).path("id").asString();
    admin("DELETE", "/users/%s/groups/%s".formatted(user, group), null);
  }

  /** Calls the admin API below the realm {@code countersign}. */
  JsonNode admin(String method, String path, Object body) {
    String token = Json.MAPPER.readTree(adminToken().body()).path("access_token").asString();
    HttpResponse<String> answer =
        send(
            request("/admin/realms/countersign" + path)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json")
                .method(
                    method,
                    HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.write(body))));
    assertThat(answer.statusCode()).as(answer.body()).isLessThan(300);
    return Json.MAPPER.readTree(answer.body());
  }

  /** Of the realm {@code master}, and so of another issuer. */
  HttpResponse<String> adminToken() {
    return send(
        request("/realms/master/protocol/openid-connect/token")
            .header("Content-Type", Form.TYPE)
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "grant_type=password&client_id=admin-cli&username=admin&password="
                        + PASSWORD)));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://" + address + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
