package org.countersign.runner.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.runner.contract.Needs;
import org.countersign.runner.contract.Trial;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real init, with bubblewrap in the place of an engine. RunnerContract covers the rest. */
@Timeout(60)
class InitTest {
  private static final String GATEWAY = "/gateway";
  private static Path program;

  private final ByteLog printed = new ByteLog();
  private Trial trial;
  private Process container;
  private Init init;
  private String user = "1000";

  @BeforeAll
  static void compile(@TempDir Path folder) throws Exception {
    Needs.program("bwrap");
    program = InitBuild.to(folder.resolve("init"));
  }

  @BeforeEach
  void prepare() throws IOException {
    trial = new Trial();
    trial.mounts.subList(1, trial.mounts.size()).clear();
  }

  @AfterEach
  void tidy() throws Exception {
    if (init != null) {
      init.close();
    }
    if (container != null) {
      container.destroyForcibly().waitFor();
    }
    trial.close();
  }

  @Test
  void itReportsTheEndingAndStaysUntilTheSocketCloses() throws Exception {
    Ending ending = sh("echo one >/dev/stdout; echo two >/dev/stderr; exit 7").await();

    assertThat(init.user()).isEqualTo(1000);
    assertThat(ending.exitCode()).isEqualTo(7);
    assertThat(printed.text()).contains("one\n", "two\n");
    assertThat(container.waitFor(Duration.ofMillis(100))).isFalse();
    init.close();
    assertThat(container.waitFor()).isZero();
  }

  @Test
  void overTcpItWaitsForTheSidecarToListen() throws Exception {
    InetSocketAddress address;
    try (ServerSocketChannel probe = ServerSocketChannel.open()) {
      address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
      address = (InetSocketAddress) probe.bind(address).getLocalAddress();
    }
    contain("tcp:" + address.getPort(), "--as-pid-1");
    assertThat(container.waitFor(Duration.ofMillis(200))).isFalse();
    try (ServerSocketChannel sidecar = ServerSocketChannel.open().bind(address)) {
      init = Init.greet(sidecar.accept());
    }

    byte[] launch = InitLaunch.of(trial.spec("echo", "hello"), null, null).bytes();

    assertThat(init.run(launch, trial.limits, List.of(), printed).await().succeeded()).isTrue();
    assertThat(printed.text()).isEqualTo("hello\n");
  }

  @Test
  void anEvictionIsNeverASuccess() throws Exception {
    Sandbox sandbox = sh("trap 'exit 0' TERM; sleep 600 & wait");

    firstProcess().destroy();

    assertThat(sandbox.await()).isEqualTo(Init.TERMINATED);
    init.close();
    assertThat(container.waitFor()).isEqualTo(143);
  }

  @Test
  void aSignalFromTheBotIsNoEviction() throws Exception {
    assertThat(sh("kill -TERM 1; sleep 0.1; exit 3").await().exitCode()).isEqualTo(3);
  }

  @Test
  void beforeTheLaunchItEndsOnSigterm() throws Exception {
    greet();

    firstProcess().destroy();

    assertThat(container.waitFor()).isEqualTo(143);
  }

  @Test
  void aKilledContainerHasVanished() throws Exception {
    Sandbox sandbox = sh("sleep 600");

    firstProcess().destroyForcibly();

    assertThat(sandbox.await()).isEqualTo(Init.VANISHED);
  }

  @Test
  void whenTheSocketClosesEverythingEnds() throws Exception {
    sh("trap '' TERM HUP PIPE; sleep 600");

    init.close();

    assertThat(container.waitFor(Duration.ofSeconds(10))).isTrue();
  }

  @Test
  void theBotGetsAtNeitherTheSocketNorTheMemoryOfInit() throws Exception {
    sh("ls /proc/$$/fd; head -c1 /proc/1/maps; readlink /proc/1/fd/*; exit 0").await();

    assertThat(printed.text(Output.Stream.OUT)).isEqualTo("0\n1\n2\n");
  }

  @Test
  void onlyTheWritableFoldersTakeWritesThoughTheMountsWould() throws Exception {
    Needs.program("python3");
    String version = "import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1) >= 2)";
    Needs.that(
        trial.outside("python3 -c '" + version + "'").equals("True\n"), "Linux lacks Landlock 2");

    sh("""
    for f in /file /dev/file /proc/self/mem /dev/null /tmp/file file; do
      if (: >>$f); then echo $f; fi
    done
    mkdir folder; ln file folder/ && echo linked
    """)
        .await();

    assertThat(printed.text(Output.Stream.OUT)).isEqualTo("/dev/null\n/tmp/file\nfile\nlinked\n");
  }

  @Test
  void theImagesVariablesLieUnderTheUsualOnesAndTheRuns() throws Exception {
    trial.environment.put("BOTH", "run");

    run("env").await();

    assertThat(printed.text().lines())
        .contains("OF_IMAGE=kept", "BOTH=run", "HOME=/home/bot", "USER=bot")
        .noneMatch(line -> line.matches("(KUBERNETES_.*|HOSTNAME|container)=.*|BOTH=image"));
  }

  @Test
  void aProgramThatCannotBeRunIsNotCalledMissing() throws Exception {
    Files.writeString(trial.workspace.resolve("script"), "true");

    assertThat(run("./script").await().exitCode()).isEqualTo(126);
    assertThat(printed.text()).contains("./script cannot be run: Permission denied");
  }

  @Test
  void processesAreCountedWhileNobodyReadsTheOutput() throws Exception {
    trial.limits = Limits.of(null, null, 10, null).withLogBytes(1 << 30);
    CountDownLatch read = new CountDownLatch(1);
    greet();
    ProcessHandle first = firstProcess();
    String script = "yes & sleep 0.2; for i in $(seq 20); do sleep 600 & done; wait";
    Sandbox sandbox =
        init.run(
            InitLaunch.of(trial.spec("sh", "-c", script), GATEWAY, null).bytes(),
            trial.limits,
            List.of(),
            (stream, bytes) -> {
              while (read.getCount() > 0) {
                LockSupport.parkNanos(1_000_000);
              }
            });

    while (first.children().findAny().isPresent()) {
      Thread.sleep(10);
    }
    read.countDown();

    assertThat(sandbox.await().kind()).isEqualTo(Kind.PROCESS_LIMIT);
  }

  @Test
  void aBotThatCripplesInitEndsItsOwnRun() throws Exception {
    Ending ending = sh("prlimit --pid 1 --nofile=1:1; sleep 600").await();

    assertThat(ending.kind()).isEqualTo(Kind.STOPPED);
    assertThat(ending.detail()).contains("could no longer be watched");
  }

  @Test
  void manyConnectionsAtOnceAreAllRelayed() throws Exception {
    Needs.program("python3");
    trial.loopbackServices.add(8123);

    run(
            "python3",
            "-c",
            """
            import socket
            links = [socket.create_connection(('127.0.0.1', p)) for p in [8123, %s] * 100]
            for link in links: link.sendall(b'GET /late HTTP/1.0\\r\\n\\r\\n' + bytes(100000))
            for link in links[:4]: link.shutdown(socket.SHUT_WR)
            print([len(link.makefile('rb').read()) for link in links[:4]])
            """
                .formatted(SandboxPaths.GATEWAY_PORT))
        .await();

    assertThat(printed.text()).isEqualTo("[3000000, 3000000, 3000000, 3000000]\n");
  }

  @Test
  void itRunsNothingAsRoot() {
    user = "0";

    assertThatThrownBy(() -> sh("touch ran"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("runs as root");
    assertThat(trial.workspace.resolve("ran")).doesNotExist();
  }

  @Test
  void aMissingInputIsARefusal() throws Exception {
    greet();
    byte[] launch = InitLaunch.of(trial.spec("true"), GATEWAY, "/no/input").bytes();

    assertThatThrownBy(() -> init.run(launch, trial.limits, List.of(), printed))
        .isInstanceOfSatisfying(
            Refusal.class, r -> assertThat(r.code()).isEqualTo("sandbox-setup-failed"))
        .hasMessageContaining("cannot read /no/input: No such file");
  }

  @Test
  void itRefusesToBeAnythingButTheFirstProcess() throws Exception {
    contain("unix:/control", "--unshare-net");

    assertThat(container.waitFor()).isEqualTo(2);
  }

  private Sandbox sh(String script) throws IOException {
    return run("sh", "-c", script);
  }

  private Sandbox run(String... command) throws IOException {
    greet();
    byte[] launch = InitLaunch.of(trial.spec(command), GATEWAY, null).bytes();
    return init.run(launch, trial.limits, List.of(trial.workspace), printed);
  }

  private void greet() throws IOException {
    Path control = trial.top.resolve("control");
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      listener.bind(UnixDomainSocketAddress.of(control));
      contain(
          "unix:/control", "--as-pid-1", "--unshare-net", "--bind", control.toString(), "/control");
      init = Init.greet(listener.accept());
    }
  }

  private void contain(String address, String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("bwrap", "--unshare-user", "--unshare-pid"));
    command.addAll(List.of("--die-with-parent", "--cap-drop", "ALL", "--uid", user));
    for (String folder : List.of("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives")) {
      command.addAll(List.of("--ro-bind-try", folder, folder));
    }
    command.addAll(List.of("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"));
    command.addAll(List.of("--bind", trial.workspace.toString(), SandboxPaths.WORKSPACE));
    command.addAll(List.of("--bind", trial.gatewaySocket.toString(), GATEWAY));
    command.addAll(List.of("--ro-bind", program.toString(), "/init"));
    command.addAll(List.of(options));
    command.addAll(List.of("/init", address));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(Map.of("OF_IMAGE", "kept", "BOTH", "image", "HOME", "/root"));
    builder.environment().putAll(Map.of("KUBERNETES_PORT", "1", "HOSTNAME", "a", "container", "b"));
    container = builder.start();
  }

  private ProcessHandle firstProcess() {
    return container.children().findFirst().orElseThrow();
  }

  private static final class ByteLog implements Output {
    private final StringBuilder out = new StringBuilder();
    private final StringBuilder err = new StringBuilder();

    @Override
    public void write(Stream stream, byte[] bytes) {
      (stream == Stream.OUT ? out : err).append(new String(bytes, UTF_8));
    }

    String text() {
      return out.toString() + err;
    }

    String text(Stream stream) {
      return (stream == Stream.OUT ? out : err).toString();
    }
  }
}
