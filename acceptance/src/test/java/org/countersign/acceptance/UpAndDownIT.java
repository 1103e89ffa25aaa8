package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Starts, kills and stops the real server through the launcher, as a user with LANG=C would. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Slow
class UpAndDownIT {

  @TempDir Path folder;
  private Path home;
  private Path launcher;

  @BeforeEach
  void linkTheLauncher() throws IOException {
    home = folder.toRealPath().resolve("mein Büro #1");
    launcher =
        Files.createSymbolicLink(
            folder.resolve("a link"), Installation.CHECKOUT.resolve("countersign"));
    ServerCache.lendTo(new Home(home));
  }

  @AfterEach
  void down() throws Exception {
    assertThat(finish(start("down")).status).isZero();
    assertThat(processesInHome()).isEmpty();
    Files.delete(launcher);
  }

  @Test
  void oneOfTwoRacingStartsWinsAndOpensOnlyItsPort() throws Exception {
    Process first = start("up", "--detach", "--port", "0");
    Process second = start("up", "--detach", "--port", "0");
    List<Ending> endings =
        Stream.of(finish(first), finish(second))
            .sorted(Comparator.comparingInt(Ending::status))
            .toList();

    assertThat(endings).extracting(Ending::status).containsExactly(0, 1);
    JsonNode server = endings.getFirst().json;
    String url = server.path("url").asString();
    assertThat(endings.getLast().json.at("/error/reason").asString()).contains(url);
    assertThat(server.path("sign_in_url").asString()).startsWith(url + "/sign-in?code=");
    assertThat(finish(start("status")).json.path("url").asString()).isEqualTo(url);
    assertThat(listeningOrUdp(server.path("pid").asLong()))
        .containsExactly("0100007F:%04X".formatted(URI.create(url).getPort()));
    assertThat(get(url + "/healthz").statusCode()).isEqualTo(200);
    for (String path :
        List.of(
            "/healthz",
            "/health",
            "/metrics",
            "/openapi",
            "/openapi/application.wadl",
            "/api/v1/application.wadl")) {
      HttpResponse<String> answer = get(url + path);
      assertThat(answer.headers().map()).doesNotContainKeys("server", "x-powered-by");
      assertThat(answer.body())
          .doesNotContain("\"checks\"", "# TYPE", "openapi:", "<application", "Payara");
    }

    // The server is left without its database; down still has to end it.
    String postmaster = Files.readAllLines(home.resolve("postgres/data/postmaster.pid")).getFirst();
    kill(Long.parseLong(postmaster));
    assertThat(finish(start("status")).json.path("state").asString()).isEqualTo("partial");
  }

  @Test
  void theNextStartWorksAfterAKill() throws Exception {
    JsonNode detached = finish(start("up", "--detach", "--port", "0")).json;
    String url = detached.path("url").asString();
    String port = Integer.toString(URI.create(url).getPort());
    String token = Files.readString(home.resolve("token"));

    kill(detached.path("pid").asLong());
    Process killed = start("up", "--port", port);
    assertThat(announcement(killed).path("url").asString()).isEqualTo(url);

    kill(killed.pid());
    Process foreground = start("up", "--port", port);
    assertThat(announcement(foreground).path("url").asString()).isEqualTo(url);
    assertThat(home.resolve("token")).hasContent(token);

    foreground.toHandle().destroy();
    foreground.waitFor();
    assertThat(processesInHome()).isEmpty();
    assertThat(home.resolve("server.json")).doesNotExist();
  }

  @Test
  void anInterruptedStartLeavesNothing() throws Exception {
    Process up = start("up", "--detach", "--port", "0");
    while (up.isAlive() && !Files.exists(home.resolve("logs/server.0.log"))) {
      Thread.sleep(50);
    }
    assertThat(processesInHome()).isNotEmpty();

    up.toHandle().destroy();
    up.waitFor();

    assertThat(processesInHome()).isEmpty();
  }

  @Test
  void aFailedDeploymentIsNamedAndStopped() throws Exception {
    Files.createDirectories(home.resolve("token/in the way"));

    Ending up = finish(start("up", "--detach", "--port", "0"));

    assertThat(up.status).isEqualTo(3);
    assertThat(up.json.at("/error/code").asString()).isEqualTo("server-failed");
    assertThat(up.json.at("/error/reason").asString()).contains(home + "/token");
    assertThat(processesInHome()).isEmpty();
  }

  private Process start(String... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of(launcher.toString(), "--home", home.toString()));
    words.addAll(List.of(arguments));
    words.add("--json");
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().put("LC_ALL", "C");
    return builder.start();
  }

  /** Reads both pipes to their ends, which never come if a detached process holds one open. */
  private static Ending finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    assertThat(out).as(err).hasLineCount(1);
    return new Ending(process.waitFor(), Json.MAPPER.readTree(out));
  }

  private static JsonNode announcement(Process process) throws IOException {
    return Json.MAPPER.readTree(process.inputReader(UTF_8).readLine());
  }

  private static void kill(long pid) throws InterruptedException {
    ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
    process.destroyForcibly();
    while (!link(Path.of("/proc/" + pid + "/cwd")).isEmpty()) {
      Thread.sleep(20);
    }
  }

  /** Found by their working folder, which is not how the product finds them. */
  private List<ProcessHandle> processesInHome() {
    return ProcessHandle.allProcesses()
        .filter(p -> link(Path.of("/proc/" + p.pid() + "/cwd")).startsWith(home.toString()))
        .toList();
  }

  private static List<String> listeningOrUdp(long pid) throws IOException {
    Path process = Path.of("/proc/" + pid);
    List<String> open;
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      open = descriptors.map(UpAndDownIT::link).toList();
    }
    List<String> addresses = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      Path file = process.resolve("net").resolve(table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] row = line.strip().split(" +", -1);
        boolean accepts = row[3].equals("0A") || table.startsWith("udp");
        if (accepts && open.contains("socket:[" + row[9] + "]")) {
          addresses.add(row[1]);
        }
      }
    }
    return addresses;
  }

  private static String link(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException gone) {
      return "";
    }
  }

  private static HttpResponse<String> get(String url) throws Exception {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      return client.send(
          HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
    }
  }

  private record Ending(int status, JsonNode json) {}
}
