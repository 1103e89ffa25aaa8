package org.countersign.app.forge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.countersign.app.harness.RealParts;
import org.countersign.app.task.ForgeContract;
import org.countersign.app.task.TestForge;
import org.countersign.app.task.TestTeam;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** The real Gitea on loopback, with SQLite, in offline mode. */
final class GiteaServer implements AutoCloseable {
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final AtomicInteger REPOSITORIES = new AtomicInteger();

  private final HttpClient client = HttpClient.newHttpClient();
  private final Path folder;
  private final String url;
  private final Process process;
  private final String persons;
  private final String servers;

  GiteaServer(Path folder) throws IOException {
    this.folder = folder;
    Path program =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(each -> Path.of(each, "gitea"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElse(null);
    if (program == null) {
      RealParts.missing("Gitea is not installed.");
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    url = "http://127.0.0.1:" + port;
    // It does not run as root, and nobody else can reach root's tools.
    Files.copy(program, folder.resolve("gitea"));
    Files.writeString(
        folder.resolve("app.ini"),
        """
        WORK_PATH = %s
        [server]
        HTTP_ADDR = 127.0.0.1
        HTTP_PORT = %d
        ROOT_URL = %s/
        OFFLINE_MODE = true
        DISABLE_SSH = true
        LFS_START_SERVER = true
        [database]
        DB_TYPE = sqlite3
        SQLITE_JOURNAL_MODE = WAL
        SQLITE_TIMEOUT = 30000
        [security]
        INSTALL_LOCK = true
        PASSWORD_HASH_ALGO = pbkdf2_v1
        [queue]
        TYPE = channel
        [indexer]
        ISSUE_INDEXER_TYPE = db
        [oauth2]
        ENABLED = false
        [cron.update_checker]
        ENABLED = false
        [actions]
        ENABLED = false
        [webhook]
        ALLOWED_HOST_LIST = loopback
        [api]
        MAX_RESPONSE_ITEMS = 2
        [log]
        LEVEL = Warn
        """
            .formatted(folder, port, url));
    if (isRoot()) {
      TestTeam.run(folder, "chown", "-R", "nobody", ".");
    }
    TestTeam.run(folder, gitea("migrate"));
    String created =
        TestTeam.run(
            folder,
            gitea(
                "admin",
                "user",
                "create",
                "--admin",
                "--username=person",
                "--email=person@example.org",
                "--password=" + PASSWORD,
                "--access-token"));
    persons = created.replaceFirst("(?s).*\\b([0-9a-f]{40})\\b.*", "$1");
    process =
        new ProcessBuilder(gitea("web"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("out.log").toFile())
            .start();
    try {
      ForgeContract.until(this::answers);
      call(
          "POST",
          "/admin/users",
          Map.of(
              "username",
              "server",
              "email",
              "server@example.org",
              "password",
              PASSWORD,
              "must_change_password",
              false));
      servers =
          json(send(
                  "server:" + PASSWORD,
                  "POST",
                  "/users/server/tokens",
                  Map.of("name", "test", "scopes", List.of("write:repository", "read:issue"))))
              .path("sha1")
              .asString();
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  private boolean answers() {
    assertThat(process.isAlive()).as("Gitea runs").isTrue();
    try {
      return call("GET", "/version", Map.of()).has("version");
    } catch (CompletionException notYet) {
      return false;
    }
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  private String[] gitea(String... arguments) {
    List<String> command = new ArrayList<>();
    if (isRoot()) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.addAll(
        List.of(
            "env",
            "-i",
            "PATH=/usr/local/bin:/usr/bin:/bin",
            "HOME=" + folder,
            folder + "/gitea",
            "--config",
            folder + "/app.ini"));
    command.addAll(List.of(arguments));
    return command.toArray(String[]::new);
  }

  /** As the person, who is an admin. It has to succeed. */
  JsonNode call(String method, String path, Map<String, ?> body) {
    return json(send("person:" + persons, method, path, body));
  }

  private static JsonNode json(HttpResponse<String> answer) {
    assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 299);
    return Json.MAPPER.readTree(answer.body());
  }

  private HttpResponse<String> send(String user, String method, String path, Map<String, ?> body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/api/v1" + path))
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(Json.write(body)))
            .build();
    return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  /** The person's repository, to which the server's account may write. */
  final class Project implements TestForge {
    final String name = "person/app" + REPOSITORIES.incrementAndGet();
    final String path = "/repos/" + name;

    Project(Path bare) {
      call(
          "POST",
          "/user/repos",
          Map.of(
              "name",
              name.substring("person/".length()),
              "private",
              true,
              "default_branch",
              "main"));
      TestTeam.run(bare, "git", "push", "-q", personsUrl(), "main");
      ForgeContract.until(() -> !call("GET", path, Map.of()).path("empty").asBoolean());
      call("PUT", path + "/collaborators/server", Map.of("permission", "write"));
      call("PATCH", path, Map.of("has_pull_requests", true, "allow_fast_forward_only_merge", true));
      call(
          "POST",
          path + "/branch_protections",
          Map.of(
              "rule_name",
              "main",
              "enable_push",
              true,
              "enable_push_whitelist",
              true,
              "push_whitelist_usernames",
              List.of("person"),
              "enable_status_check",
              true,
              "status_check_contexts",
              List.of(Forge.STATUS)));
    }

    @Override
    public String url() {
      return url + "/" + name + ".git";
    }

    @Override
    public Map<String, Object> keys() {
      return Map.of("kind", "gitea", "api_url", url + "/api/v1", "project", name);
    }

    @Override
    public String token() {
      return servers;
    }

    @Override
    public String personsUrl() {
      return url().replace("://", "://person:" + persons + "@");
    }

    @Override
    public void report(CommitId commit, String check, Forge.Check.State state) {
      call(
          "POST",
          path + "/statuses/" + commit,
          Map.of("context", check, "state", state.name().toLowerCase(Locale.ROOT)));
    }

    @Override
    public Optional<Forge.Check.State> status(CommitId commit) {
      return call("GET", path + "/commits/" + commit + "/status", Map.of())
          .path("statuses")
          .valueStream()
          .filter(status -> status.path("context").asString().equals(Forge.STATUS))
          .map(status ->
              Forge.Check.State.valueOf(status.path("status").asString().toUpperCase(Locale.ROOT)))
          .findFirst();
    }

    @Override
    public String body(long pullRequest) {
      return call("GET", path + "/pulls/" + pullRequest, Map.of()).path("body").asString();
    }

    @Override
    public boolean isOpen(long pullRequest) {
      return call("GET", path + "/pulls/" + pullRequest, Map.of())
          .path("state")
          .asString()
          .equals("open");
    }

    @Override
    public void close(long pullRequest) {
      call("PATCH", path + "/pulls/" + pullRequest, Map.of("state", "closed"));
    }

    /** Gitea asks for patience while it checks a pull request, which is no refusal. */
    @Override
    public boolean merge(long pullRequest) {
      AtomicInteger status = new AtomicInteger();
      ForgeContract.until(() -> {
        HttpResponse<String> answer =
            send(
                "person:" + persons,
                "POST",
                path + "/pulls/" + pullRequest + "/merge",
                Map.of("Do", "squash"));
        status.set(answer.statusCode());
        return !answer.body().contains("try again later");
      });
      return status.get() == 200;
    }

    @Override
    public void unprotect() {
      call("DELETE", path + "/branch_protections/main", Map.of());
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    client.shutdownNow();
  }
}
