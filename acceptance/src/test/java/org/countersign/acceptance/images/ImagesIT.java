package org.countersign.acceptance.images;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.Capability;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.countersign.acceptance.Slow;
import org.countersign.acceptance.replica.TrialDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The built images, in a container engine. */
@Slow
class ImagesIT {
  /** As OpenShift assigns them. An engine without root has no id so high. */
  private static final String ANY_USER =
      System.getProperty("user.name").equals("root") ? "1000770000" : "54321";

  private static Engine engine;

  @BeforeAll
  static void start() throws Exception {
    engine = new Engine();
  }

  @AfterAll
  static void stop() throws Exception {
    if (engine != null) {
      engine.close();
    }
  }

  @Test
  void theGatewaysImageMigratesAndTheServersServes(@TempDir Path folder) throws Exception {
    try (TrialDatabase database = new TrialDatabase(folder.resolve("database"));
        GenericContainer<?> server = engine.container("server")) {
      Map<String, String> settings = database.environment("server");
      GenericContainer<?> migration =
          engine
              .container("gateway")
              .withNetworkMode("host")
              .withEnv(settings)
              .withEnv("COUNTERSIGN_DATABASE_OWNER", "trial_owner")
              .withEnv(
                  "COUNTERSIGN_DATABASE_OWNER_PASSWORD",
                  settings.get("COUNTERSIGN_DATABASE_PASSWORD"))
              .withCreateContainerCmdModifier(create ->
                  create.withEntrypoint(
                      "java",
                      "-XX:TieredStopAtLevel=1",
                      "-cp",
                      "/countersign/lib/*",
                      "org.countersign.app.store.Migrate"));
      assertThat(Engine.ranToItsEnd(migration)).containsPattern("Migrations applied: [1-9]");

      int port = freePort();
      server
          .withNetworkMode("host")
          .withEnv(settings)
          .withTmpFs(Map.of("/tmp", "mode=1777", "/home/countersign", "mode=770"))
          .withCreateContainerCmdModifier(create -> create.withUser(ANY_USER + ":0"))
          .withCommand("serve", "--port", Integer.toString(port))
          .waitingFor(
              Wait.forLogMessage("Countersign is running at .*\\n", 1)
                  .withStartupTimeout(Duration.ofMinutes(3)))
          .start();

      String token = server.execInContainer("cat", "/home/countersign/token").getStdout().strip();
      assertThat(get(port, "/healthz", "").statusCode()).isEqualTo(200);
      assertThat(get(port, "/api/v1/me", "wrong").statusCode()).isEqualTo(401);
      assertThat(get(port, "/api/v1/me", token).body()).contains("\"operator\":true");
      assertThat(get(port, "/sign-in", "").body()).containsIgnoringCase("<html");
      assertThat(server.execInContainer("countersign", "people", "list").getStdout())
          .contains("operator");
      assertThat(server.getLogs()).doesNotContain("SEVERE", "NoClassDefFoundError");
    }
  }

  @Test
  void theBotsImageSignsACommitUnderAUserThatItDoesNotKnow(@TempDir Path folder)
      throws IOException {
    String work =
        """
        set -e
        grep -q "^[^:]*:x:$(id -u):" /etc/passwd || echo "unknown user $(id -u):$(id -g)"
        cd && ssh-keygen -q -t ed25519 -N '' -f key && git init -q repository && cd repository
        echo "bot@example.org $(cat ../key.pub)" >../signers
        git -c user.name=bot -c user.email=bot@example.org -c gpg.format=ssh -c user.signingkey=../key commit -q -S --allow-empty -m signed
        git -c gpg.ssh.allowedSignersFile=../signers verify-commit HEAD
        npm --version && python3 -c 'import ssl; assert ssl.create_default_context().get_ca_certs()' && curl --version
        test -x /countersign/init && test -z "$(find /usr -perm /6000 -type f)"
        if grep -ri proxy /etc/apt; then exit 1; fi
        """;
    // An engine adds a passwd entry for the user that it starts, so the user changes afterwards.
    GenericContainer<?> bot =
        engine

            // The harnesses would triple the time that loading takes.
            .container(
                "bot",
                "--without=claude",
                "--without=codex",
                "--name=localhost/countersign/bare-bot",
                "--out=" + folder)
            .withEnv("HOME", "/home/countersign")
            .withCreateContainerCmdModifier(create ->
                create
                    .withUser("0")
                    .getHostConfig()
                    .withReadonlyRootfs(false)
                    .withCapAdd(Capability.SETUID, Capability.SETGID))
            .withCommand(
                "setpriv", "--reuid=" + ANY_USER, "--regid=0", "--clear-groups", "sh", "-c", work);

    assertThat(Engine.ranToItsEnd(bot))
        .contains("unknown user " + ANY_USER + ":0", "Good \"git\" signature");
  }

  @Test
  void theSidecarStartsFromItsCacheOfClasses() throws IOException {
    GenericContainer<?> sidecar =
        engine
            .container("sidecar")
            .withCreateContainerCmdModifier(create -> create.withUser(ANY_USER + ":0"))
            .withEnv("JAVA_TOOL_OPTIONS", "-Xlog:class+load")
            .withCommand("rehearse");

    assertThat(
            Engine.ranToItsEnd(sidecar)
                .lines()
                .filter(line -> line.contains("sidecar.Sidecar source:")))
        .singleElement()
        .asString()
        .endsWith("shared objects file");
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static HttpResponse<String> get(int port, String path, String token) throws Exception {
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
      if (!token.isEmpty()) {
        request.header("Authorization", "Bearer " + token);
      }
      return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
  }
}
