package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.countersign.cli.Main;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.runner.Folders;
import tools.jackson.databind.JsonNode;

/** The embedded default on a home of its own, started by the launcher as a user would. */
public final class Installation implements AutoCloseable {
  public static final Path CHECKOUT = Path.of(System.getProperty("countersign.checkout"));
  public static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static Installation shared;

  private final Path folder;
  private final Home home;
  private volatile JsonNode server;
  private boolean elsewhere;

  /** Not yet started. */
  public Installation() {
    try {
      folder = Files.createTempDirectory("countersign acceptance ");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    home = new Home(folder.resolve("home"));
  }

  /** One server for all tests, since a start takes long. Each test keeps to a team of its own. */
  public static synchronized Installation shared() {
    if (shared == null) {
      shared = new Installation();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
      shared.up();
    }
    return shared;
  }

  /** Skips the test where a real part is missing, or fails it in a full run. */
  public static void require(boolean present, String part) {
    if (!present && "1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      throw new AssertionError(part + " is missing.");
    }
    assumeTrue(present, part + " is missing, so this test is skipped.");
  }

  /** Requires the first of these that is on the PATH. */
  public static Path program(String... names) {
    Optional<Path> found =
        Stream.of(names)
            .flatMap(name ->
                Stream.of(System.getenv("PATH").split(":")).map(folder -> Path.of(folder, name)))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), names[0]);
    return found.orElseThrow();
  }

  public static void await(String what, BooleanSupplier condition) {
    // Enough for a server's start or a Maven build on a busy machine.
    Instant deadline = Instant.now().plus(Duration.ofMinutes(8));
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain for " + what);
      }
      try {
        Thread.sleep(50);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  public void up() {
    ServerCache.lendTo(home);
    server = launcher("up", "--port", "0", "--detach", "--json").exits(0).json();
    // The start records the first manifest in the background. It must not land in a test's ledger.
    if (cli("integrity", "manifest").exit() != 0) {
      cli("integrity", "check");
    }
  }

  /** Has the commands and calls go to a server that runs elsewhere, as its first person. */
  public void useServer(String url, String token) {
    SampleTeam.write(home.token(), token);
    server = Json.MAPPER.createObjectNode().put("url", url);
    elsewhere = true;
  }

  public String url() {
    return server.path("url").asString();
  }

  public long pid() {
    return server.path("pid").asLong();
  }

  public Home home() {
    return home;
  }

  /** For a test's own files. It is deleted with the installation. */
  public Path folder() {
    return folder;
  }

  /** Runs {@code ./countersign} as a process. */
  public Ran launcher(String... arguments) {
    return launcherWith(Map.of(), arguments);
  }

  public Ran launcherWith(Map<String, String> variables, String... arguments) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put(Home.VARIABLE, home.root().toString());
    List<String> command = new ArrayList<>(List.of(CHECKOUT.resolve("countersign").toString()));
    command.addAll(List.of(arguments));
    return Ran.program(folder, environment, command);
  }

  /** Runs the same command line in this process, which saves a JVM's start. */
  public Ran cli(String... arguments) {
    return cliWithInput("", arguments);
  }

  public Ran cliWithInput(String input, String... arguments) {
    return elsewhere
        ? cliWithToken(token(), input, arguments)
        : run(Home.VARIABLE, home.root().toString(), input, List.of(arguments));
  }

  /** Runs it as somebody who has a token and cannot read the home. */
  public Ran cliWithToken(String token, String input, String... arguments) {
    List<String> remote = new ArrayList<>(List.of("--server", url()));
    remote.addAll(List.of(arguments));
    return run("COUNTERSIGN_TOKEN", token, input, remote);
  }

  private Ran run(String variable, String value, String input, List<String> arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exit =
        Main.run(
            arguments,
            Map.of(variable, value, "PATH", System.getenv("PATH"), "HOME", folder.toString()),
            folder,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err);
    return new Ran(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Calls the API as the first person. */
  public HttpResponse<String> api(String method, String path, String body, String... headers) {
    return http(method, "/api/v1" + path, body, "Bearer " + token(), headers);
  }

  private String token() {
    try {
      return Files.readString(home.token()).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@code headers} are names and values in turn. */
  public HttpResponse<String> http(
      String method, String path, String body, String authorization, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!authorization.isEmpty()) {
      request.header("Authorization", authorization);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return HTTP.send(request.build(), Installation::withoutEvents);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** A stream of events never ends, so it is left unread. */
  private static HttpResponse.BodySubscriber<String> withoutEvents(HttpResponse.ResponseInfo head) {
    if (!head.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream")) {
      return HttpResponse.BodySubscribers.ofString(UTF_8);
    }
    return HttpResponse.BodySubscribers.mapping(
        HttpResponse.BodySubscribers.ofInputStream(), _ -> "");
  }

  @Override
  public void close() {
    launcher("down");
    ServerCache.takeFrom(home);
    Folders.delete(folder);
  }
}
