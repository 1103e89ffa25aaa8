package org.countersign.acceptance.replica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.replica.SharedKeysTest.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.acceptance.Slow;
import org.countersign.core.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Slow
class ServeIT {
  private static final String LAUNCHER = Installation.CHECKOUT.resolve("countersign").toString();

  @TempDir Path folder;

  @Test
  void itNeedsADatabaseAndReadableSettings() throws IOException {
    assertThat(cli("serve", "--home", folder.toString()).exits(2).err())
        .contains("COUNTERSIGN_DATABASE_URL");
    Files.writeString(new Home(folder).runnerSettings(), "runner=kubernetes\n");
    Ran ran =
        Ran.program(
            folder,
            Map.of("COUNTERSIGN_DATABASE_URL", "jdbc:postgresql://127.0.0.1:1/none"),
            List.of(LAUNCHER, "serve", "--home", folder.toString()));
    assertThat(ran.exits(2).err()).contains("image is missing");
  }

  @Test
  void itServesWithoutTheOwnerOutlivesAnOutageAndEndsOnSigterm() throws Exception {
    JsonNode secrets = cli("cluster", "keys").json().path("items");
    String home =
        SharedKeysTest.mount(folder.resolve("home"), secrets.get(0), secrets.get(1))
            .root()
            .toString();
    Files.writeString(new Home(Path.of(home)).monitoringSettings(), "log_format=json\n");
    Path log = folder.resolve("out");
    try (TrialDatabase database = new TrialDatabase(folder.resolve("database"))) {
      database.migrated();
      assertThat(
              database.psql(
                  "trial",
                  "--command=select has_schema_privilege('trial_gateway', 'countersign', 'usage')"))
          .isEqualTo("t");
      ProcessBuilder builder =
          new ProcessBuilder(LAUNCHER, "serve", "--port", "0", "--home", home)
              .redirectOutput(log.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT);
      builder.environment().putAll(database.environment("server"));
      Process serve = builder.start();
      try {
        Installation.await(
            "the server", () -> !serve.isAlive() || cli("status", "--home", home).exit() == 0);
        assertThat(Files.readString(log))
            .containsPattern("(?m)^\\{\"time\".* ready in ")
            .doesNotContain("Z INFO ", "0 INFO ");
        JsonNode status = cli("status", "--home", home, "--json").exits(0).json();
        assertThat(cli("console", "--home", home).exits(0).out()).contains("/sign-in?code=");
        assertThat(cli("people", "list", "--home", home).exits(0).out()).contains("operator");

        String health = status.path("url").asString() + "/healthz";
        database.psql(
            "--command=alter role trial_server nologin",
            "--command=select pg_terminate_backend(pid) from pg_stat_activity where usename = 'trial_server'");
        assertThat(get(health)).isEqualTo(503);
        assertThat(get(health + "?only=server")).isEqualTo(200);
        database.psql("--command=alter role trial_server login");
        Installation.await("its health", () -> get(health) == 200);

        try (Socket slow = beginARequest(URI.create(health), home)) {
          serve.destroy();
          Installation.await("its refusal of new requests", () -> get(health) == 503);
          slow.getOutputStream().write('}');
          assertThat(new String(slow.getInputStream().readNBytes(12), UTF_8))
              .isEqualTo("HTTP/1.1 200");
        }
        assertThat(Files.readString(log)).contains("takes no more requests");
        assertThat(serve.waitFor(30, TimeUnit.SECONDS))
            .as("sooner than a kill would come")
            .isTrue();
        assertThat(ProcessHandle.of(status.path("pid").asLong())).isEmpty();

      } finally {
        cli("down", "--home", home);
        serve.destroy();
      }
    }
  }

  /** Sends all but the last byte, and returns once the server is at work on it. */
  private static Socket beginARequest(URI server, String home) throws IOException {
    String body = "{\"entry\": \"/opt/tools\"}";
    Socket socket = new Socket(server.getHost(), server.getPort());
    socket
        .getOutputStream()
        .write(
            String.join(
                    "\r\n",
                    "POST /api/v1/permits HTTP/1.1",
                    "Host: localhost",
                    "Authorization: Bearer "
                        + Files.readString(new Home(Path.of(home)).token()).strip(),
                    "Content-Type: application/json",
                    "Content-Length: " + body.length(),
                    "",
                    body.substring(0, body.length() - 1))
                .getBytes(UTF_8));
    Installation.await(
        "the request, beside that for the metrics",
        () ->
            cli("monitoring", "metrics", "--home", home)
                .out()
                .contains("\ncountersign_requests_open 2\n"));
    return socket;
  }

  private static int get(String url) {
    try {
      return ((HttpURLConnection) URI.create(url).toURL().openConnection()).getResponseCode();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
