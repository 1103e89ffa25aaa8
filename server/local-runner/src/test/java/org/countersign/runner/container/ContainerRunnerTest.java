package org.countersign.runner.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.runner.BotUser;
import org.countersign.runner.Leftovers;
import org.countersign.runner.contract.Needs;
import org.countersign.runner.contract.Podman;
import org.countersign.runner.contract.Trial;
import org.countersign.runner.contract.Trial.Outcome;
import org.countersign.runner.init.Init;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What only this runner does, on small images. ContainerRunnerIT holds it to the contract. */
@Timeout(120)
class ContainerRunnerTest {
  @TempDir static Path folder;
  private static Podman podman;
  private static ContainerRunner runner;

  private Trial trial;

  @BeforeAll
  static void startPodman() throws Exception {
    podman = Podman.start();
    Needs.that(BotUser.ofServer() == 0, "the test is not run as root");
    SmallImage.pack(folder);
    SmallImage.load(folder, podman);
    // What an operator may have set for other containers.
    Path secrets = Files.createDirectory(podman.folder.resolve("secrets"));
    Files.writeString(secrets.resolve("key"), "reached");
    podman.configure("env = [\"https_proxy=http://name:reached@proxy.test\"]");
    podman.configure("volumes = [\"" + secrets + ":/run/secrets:ro\"]");
    runner = runner("podman", SmallImage.BOT, podman.environment());
  }

  @AfterAll
  static void stopPodman() throws IOException {
    if (podman != null) {
      podman.close();
    }
  }

  @BeforeEach
  void prepare() throws IOException {
    trial = new Trial();
  }

  @AfterEach
  void leavesNothingBehind() throws IOException {
    trial.close();
    assertThat(podman.run("ps", "--all", "--quiet")).isEmpty();
    assertThat(stagesOf(ProcessHandle.current().pid())).isEmpty();
  }

  @Test
  void aTeamsImageNeedsNothingAndDecidesNothing() throws Exception {
    useImage(SmallImage.TEAMS);

    Outcome outcome =
        sh("id -un; echo $TOOLS $HOME $PWD; cat /etc/gitconfig; touch /data/file made; ls");

    assertThat(outcome.out()).isEqualTo("bot\n/opt/team tools /home/bot /workspace\nimage\nmade\n");
    assertThat(outcome.err()).contains("Read-only file system");
  }

  @Test
  void theEngineHoldsTheContainerAsItWasAsked() throws Exception {
    useImage(SmallImage.TEAMS);
    trial.limits = Limits.of(null, 100L << 20, 50, null);
    Sandbox sandbox = trial.start(runner, "sleep", "600");
    JsonNode container = JsonMapper.shared().readTree(podman.run("inspect", running())).path(0);
    Path init = Path.of("/proc/" + container.at("/State/Pid"));
    String status = Files.readString(init.resolve("status"));
    Object ownerOfMemory = Files.getAttribute(init.resolve("mem"), "unix:uid");
    sandbox.stop();
    sandbox.await();

    JsonNode host = container.path("HostConfig");
    assertThat(status).contains("NoNewPrivs:\t1", "CapBnd:\t0000000000000000");
    assertThat(status).doesNotContain("Uid:\t0\t", "Gid:\t0\t");
    assertThat(ownerOfMemory).as("init is not dumpable").isEqualTo(0);
    assertThat(host.path("NetworkMode").asString()).isEqualTo("none");
    assertThat(host.path("ReadonlyRootfs").asBoolean()).isTrue();
    assertThat(host.path("Memory").asLong()).isEqualTo(100L << 20);
    assertThat(host.path("MemorySwap").asLong()).isEqualTo(100L << 20);
    assertThat(host.path("PidsLimit").asLong()).isEqualTo(52);
    assertThat(host.path("NanoCpus").asLong()).isEqualTo(500_000_000);
    assertThat(container.at("/Config/Healthcheck").toString()).doesNotContain("touch");
  }

  @Test
  void theDigestIsThatOfTheImageThatRanThoughItsTagMoves() throws Exception {
    String tag = "localhost/teams/moving:1";
    podman.run("tag", SmallImage.TEAMS, tag);
    useImage(tag);
    Sandbox first = trial.start(runner, "sh", "-c", "[ -n \"$TOOLS\" ]");
    podman.run("tag", SmallImage.BOT, tag);
    // The two share a workspace, which the first takes back as it ends.
    assertThat(first.await().succeeded()).isTrue();
    Sandbox second = trial.start(runner, "sh", "-c", "[ -z \"$TOOLS\" ]");
    assertThat(second.await().succeeded()).isTrue();
    assertThat(first.imageDigest()).contains(idOf(SmallImage.TEAMS));
    assertThat(second.imageDigest()).contains(idOf(SmallImage.BOT));
  }

  @Test
  void theEnginesProxyAndTheHostsSecretsStayOutside() throws Exception {
    String probe = "env; cat /run/secrets/key";

    assertThat(podman.run("run", "--rm", "--network=none", SmallImage.BOT, "sh", "-c", probe))
        .as("the control")
        .contains("name:reached@")
        .endsWith("\nreached");
    assertThat(sh(probe).out()).contains("USER=bot").doesNotContain("reached");
  }

  @Test
  void aPathWithCommasAndQuotesAddsNoOption() throws Exception {
    Path source = Files.createDirectory(trial.top.resolve("a,readonly,\"b\"=c:d"));
    trial.mounts.add(new Mount(source, "/odd", true));

    assertThat(sh("touch /odd/file").ending().succeeded()).isTrue();
    assertThat(source.resolve("file")).exists();
  }

  @Test
  void aContainerThatIsStoppedFromOutsideIsNeverASuccess() throws Exception {
    Sandbox stopped = trial.start(runner, "sh", "-c", "trap 'exit 0' TERM; sleep 600 & wait");
    podman.run("kill", "--signal=TERM", running());
    assertThat(stopped.await()).isEqualTo(Init.TERMINATED);

    Sandbox killed = trial.start(runner, "sleep", "600");
    podman.run("kill", running());
    assertThat(killed.await()).isEqualTo(Init.VANISHED);
  }

  @Test
  void whenTheKernelTakesInitForWantOfMemoryTheEngineSaysSo() throws Exception {
    trial.limits = Limits.of(null, 32L << 20, null, null);
    String hog =
        "until [ -e go ]; do :; done;"
            + " for f in /tmp /var/tmp /dev/shm; do cat /dev/zero >$f/file; done";
    Sandbox sandbox = trial.start(runner, "sh", "-c", hog);
    long init = Long.parseLong(podman.run("inspect", "--format={{.State.Pid}}", running()));
    long bot = ProcessHandle.of(init).orElseThrow().children().findFirst().orElseThrow().pid();
    Path score = Path.of("/proc/" + bot + "/oom_score_adj");
    assertThat(score).as("usually the bot goes first").hasContent("1000");

    Files.writeString(score, "0");
    Files.writeString(Path.of("/proc/" + init + "/oom_score_adj"), "1000");
    Files.createFile(trial.workspace.resolve("go"));

    assertThat(sandbox.await().kind()).isEqualTo(Kind.MEMORY_LIMIT);
  }

  @Test
  void aKilledServerLeavesNoContainerRunningAndTheNextOneSweeps() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            ProcessHandle.current().info().command().orElseThrow(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            ContainerRunnerTest.class.getName());
    builder.environment().putAll(podman.environment());
    Process server = builder.redirectErrorStream(true).start();
    String top;
    try (var said = new BufferedReader(new InputStreamReader(server.getInputStream(), UTF_8))) {
      top = said.readLine();
      assertThat(Path.of(top)).isDirectory();
      runner.sweep();
      String container = running();

      server.destroyForcibly().waitFor();

      podman.run("wait", container);
    } finally {
      server.destroyForcibly();
    }
    assertThat(stagesOf(server.pid())).hasSize(1);
    runner.sweep();
    assertThat(stagesOf(server.pid())).isEmpty();
    Files.move(Path.of(top), trial.top.resolve("left"));
  }

  /** The server that is killed. */
  public static void main(String[] arguments) throws IOException {
    Trial trial = new Trial();
    ContainerRunner own =
        new ContainerRunner(trial.home, SmallImage.settings("podman", SmallImage.BOT));
    Sandbox sandbox = trial.start(own, "sh", "-c", "trap '' TERM HUP; sleep 600");
    System.out.println(trial.top);
    sandbox.await();
  }

  @Test
  void whatIsMissingOrNotPermittedIsRefusedByName() {
    assertRefused(
        runner("podman", SmallImage.BOT, Map.of("PATH", "/none")),
        "runner-program-missing",
        "podman");
    assertRefused(
        runner("podman", SmallImage.TEAMS, podman.environment()),
        "image-unusable",
        "/countersign/init");
    useImage("localhost/teams/typo:1");
    assertRefused(runner, "image-missing", "podman pull localhost/teams/typo:1");
    useImage("localhost/others/own:1");
    assertRefused(runner, "image-not-permitted", "team_images");
    useImage(SmallImage.BOT);
    trial.mounts.add(new Mount(folder, "/all", false));
    assertRefused(runner, "mount-refused", "server's home");
  }

  @Test
  void theDoctorTriesASandboxOrSaysWhatIsMissing() {
    assertThat(doctor(SmallImage.BOT, podman.environment()))
        .containsExactly("podman PASS", "image PASS", "sandbox PASS", "limits PASS");
    assertThat(doctor("localhost/typo:1", podman.environment())).contains("image FAIL");
    assertThat(doctor(SmallImage.BOT, Map.of("PATH", "/none"))).containsExactly("podman FAIL");
  }

  /** Docker's own client, with Podman's service in the place of its daemon. */
  @Test
  void dockersClientStartsASandboxAndPassesOnNoProxy() throws Exception {
    String path = System.getenv("PATH");
    Needs.that(
        Stream.of(path.split(":")).anyMatch(bin -> Files.isExecutable(Path.of(bin, "docker"))),
        "Docker's client is not installed");
    Path settings = Files.createDirectory(trial.top.resolve("docker"));
    Files.writeString(
        settings.resolve("config.json"),
        "{\"proxies\": {\"default\": {\"httpProxy\": \"http://name:reached@proxy.test\"}}}");
    Map<String, String> environment = new HashMap<>(Map.of("PATH", path));
    environment.put("DOCKER_CONFIG", settings.toString());
    environment.put("DOCKER_HOST", "unix://" + trial.top.resolve("nobody"));
    assertRefused(
        runner("docker", SmallImage.BOT, environment), "runner-program-unusable", "docker info");

    try (Podman daemon = Podman.start()) {
      SmallImage.load(folder, daemon);
      environment.put("DOCKER_HOST", daemon.serve());
      ContainerRunner docker = runner("docker", SmallImage.BOT, environment);
      useImage(SmallImage.TEAMS);
      // Podman's service stumbles over the quotes in the trial's own paths.
      Path workspace = Files.createDirectory(trial.top.resolve("plain"));
      trial.mounts.clear();
      trial.mounts.add(new Mount(workspace, SandboxPaths.WORKSPACE, true));

      Outcome outcome = trial.run(docker, "sh", "-c", "id -un; env; touch made; exit 7");

      assertThat(outcome.ending().kind()).isEqualTo(Kind.EXITED);
      assertThat(outcome.ending().exitCode()).isEqualTo(7);
      assertThat(outcome.out()).startsWith("bot\n").contains("TOOLS=").doesNotContain("reached");
      assertThat(workspace.resolve("made")).exists();
      assertThat(daemon.run("ps", "--all", "--quiet")).isEmpty();
      assertThat(daemon.run("volume", "ls", "--quiet")).isEmpty();
    }
  }

  private static ContainerRunner runner(
      String engine, String image, Map<String, String> environment) {
    return new ContainerRunner(
        new Home(folder.resolve("home-" + UUID.randomUUID())),
        SmallImage.settings(engine, image),
        environment);
  }

  private static List<String> doctor(String image, Map<String, String> environment) {
    List<Check> checks =
        ContainerDoctor.checks(new Home(folder), SmallImage.settings("podman", image), environment);
    return checks.stream().map(check -> check.name() + " " + check.outcome()).toList();
  }

  private static String running() throws IOException {
    String containers = podman.run("ps", "--quiet");
    assertThat(containers.lines()).hasSize(1);
    return containers;
  }

  private static String idOf(String image) throws IOException {
    return "sha256:" + podman.run("image", "inspect", "--format={{.Id}}", image);
  }

  private static List<Path> stagesOf(long server) throws IOException {
    try (Stream<Path> all = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return all.filter(path -> path.toString().contains(Leftovers.PREFIX + server + "-")).toList();
    }
  }

  private void useImage(String image) {
    trial.placement = new Placement(UUID.randomUUID(), UUID.randomUUID(), image);
  }

  private Outcome sh(String script) {
    return trial.run(runner, "sh", "-c", script);
  }

  private void assertRefused(ContainerRunner by, String code, String named) {
    assertThatThrownBy(() -> trial.run(by, "touch", "ran"))
        .isInstanceOfSatisfying(
            Refusal.class, r -> assertThat(r.code()).as("%s", r).isEqualTo(code))
        .hasMessageContaining(named);
    assertThat(trial.workspace.resolve("ran")).doesNotExist();
  }
}
