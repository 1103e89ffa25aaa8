package org.countersign.runner.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limit;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.runner.contract.Trial.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every runner does. Each probe of the isolation is also run with no sandbox, where it has to
 * succeed, and is aimed only at what the test itself set up.
 */
@Timeout(120)
public abstract class RunnerContract {
  protected static final long MIB = 1 << 20;

  protected Trial trial;
  protected Runner runner;

  protected abstract Runner newRunner(Home home);

  /** The names of the variables that the image sets, besides PATH. */
  protected List<String> variablesOfImage() {
    return List.of();
  }

  /** A pod has an interface besides its loopback, and a policy that shuts it. */
  protected boolean hasNetworkInterface() {
    return false;
  }

  /** Whether the limit on processes is only sampled, so that a run can briefly pass it. */
  protected boolean samplesProcesses() {
    return false;
  }

  /** Changes the trial so that no sandbox can be set up for it. */
  protected void spoilSetup() {
    trial.mounts.add(new Mount(trial.result, SandboxPaths.INPUT + "/inside-read-only", true));
  }

  /**
   * Whether the last run's process with this mark in its command line is alive. It holds the FIFO
   * {@code pipe} of the workspace open, which tells where the workspace is shared with the host.
   */
  protected boolean isAlive(String mark) throws Exception {
    String pipe = quoted(trial.workspace.resolve("pipe"));
    return trial
        .outside(
            "test -p %s && dd if=/dev/null oflag=nonblock of=%s && echo yes".formatted(pipe, pipe))
        .contains("yes");
  }

  @BeforeEach
  protected void prepare() throws IOException {
    trial = new Trial();
    runner = newRunner(trial.home);
  }

  @AfterEach
  protected void tidy() throws IOException {
    trial.close();
  }

  protected Outcome sh(String script) {
    return trial.run(runner, "sh", "-c", script);
  }

  /** The standard output of a script that has to succeed. */
  protected String printed(String script) {
    Outcome outcome = sh(script);
    assertThat(outcome.ending().succeeded()).as("%s", outcome).isTrue();
    return outcome.out();
  }

  /** The probe prints "reached" where it gets through. */
  protected void assertOnlyOutside(String probe) throws Exception {
    assertThat(trial.outside(probe)).as("the control").contains("reached");
    assertThat(printed("(" + probe + "); echo tried")).contains("tried").doesNotContain("reached");
  }

  protected void assertRefused(String code) {
    assertThatThrownBy(() -> sh("touch ran"))
        .isInstanceOfSatisfying(
            Refusal.class, r -> assertThat(r.code()).as("%s", r).isEqualTo(code));
    assertThat(trial.workspace.resolve("ran")).doesNotExist();
  }

  /** Small limits that count as defaults, so that no runner refuses them. */
  protected static Limits defaultsOf(long memory, int processes) {
    Limits usual = Limits.defaults();
    return new Limits(
        usual.timeLimit(),
        new Limit<>(memory, false),
        new Limit<>(processes, false),
        usual.result(),
        usual.logBytes(),
        usual.diskBytes());
  }

  protected static String quoted(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  /** An image brings its own programs. */
  protected void needsInside(String program) {
    if (!runner.usesImages()) {
      Needs.program(program);
    }
  }

  protected static String python(String program) {
    Needs.program("python3");
    return "python3 -c " + quoted(program);
  }

  @Test
  protected void givesTheStatusAndBothStreams() {
    Outcome outcome = sh("pwd; echo one >/dev/stdout; echo two >/dev/stderr; exit 7");

    assertThat(outcome.ending().kind()).isEqualTo(Kind.EXITED);
    assertThat(outcome.ending().exitCode()).isEqualTo(7);
    assertThat(outcome.out()).isEqualTo("/workspace\none\n");
    assertThat(outcome.err()).isEqualTo("two\n");
  }

  @Test
  protected void aSignalShowsInTheStatus() {
    assertThat(sh("kill -TERM $$; sleep 60").ending().exitCode()).isEqualTo(143);
  }

  @Test
  protected void argumentsVariablesAndInputArriveUnchanged() throws IOException {
    String text = "it's \"$(touch x)\" `y` %s \\n\né ✓ --help";
    trial.environment.put("odd.name-1", text);
    trial.standardInput = Files.writeString(trial.top.resolve("in"), text.repeat(5000));

    assertThat(trial.run(runner, "printf", "%s|", text, "").out()).isEqualTo(text + "||");
    assertThat(trial.run(runner, "printenv", "odd.name-1").out()).isEqualTo(text + "\n");
    assertThat(trial.run(runner, "cat").out()).isEqualTo(text.repeat(5000));
    trial.standardInput = null;
    assertThat(printed("cat")).isEmpty();
  }

  @Test
  protected void aMissingProgramIsStatus127AndIsNamed() {
    Outcome outcome = trial.run(runner, "no-such-program", "x");

    assertThat(outcome.ending().kind()).isEqualTo(Kind.EXITED);
    assertThat(outcome.ending().exitCode()).isEqualTo(127);
    assertThat(outcome.err()).contains("no program no-such-program");
  }

  @Test
  protected void aFailedSetupIsARefusalAndNotAStatus() {
    spoilSetup();

    assertRefused("sandbox-setup-failed");
  }

  @Test
  protected void changesComeBackForTheServerToRead() throws IOException {
    Files.writeString(trial.workspace.resolve("old"), "a");
    Files.setPosixFilePermissions(
        Files.writeString(trial.input.resolve("brief.md"), "b"),
        PosixFilePermissions.fromString("rw-------"));

    printed(
        """
        set -e
        cat /countersign/input/brief.md >>old
        mkdir shut; echo secret >shut/file; chmod 000 shut/file shut
        cp old setuid; chmod 4755 setuid
        echo r >/countersign/result/result.json; echo h >~/file
        """);

    Path shut = trial.workspace.resolve("shut/file");
    assertThat(trial.workspace.resolve("old")).hasContent("ab");
    assertThat(shut).hasContent("secret");
    assertThat(Files.getOwner(shut)).isEqualTo(Files.getOwner(trial.top));
    assertThat((int) Files.getAttribute(trial.workspace.resolve("setuid"), "unix:mode") & 07777)
        .isEqualTo(0755);
    assertThat(trial.result.resolve("result.json")).hasContent("r");
    assertThat(trial.botHome.resolve("file")).hasContent("h");
  }

  @Test
  protected void aLinkToAHostFileLeadsNowhereAndChangesNothing() throws IOException {
    Path key = Files.writeString(trial.top.resolve("key"), "reached");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("r--------"));
    Files.createSymbolicLink(trial.workspace.resolve("link"), key);
    Files.createSymbolicLink(trial.input.resolve("link"), key);
    Map<String, Object> before = Files.readAttributes(key, "unix:uid,mode,ctime");

    assertThat(printed("cat link /countersign/input/link; ln -s " + quoted(key) + " new"))
        .isEmpty();

    assertThat(trial.workspace.resolve("link")).hasContent("reached");
    assertThat(Files.readAttributes(key, "unix:uid,mode,ctime")).isEqualTo(before);
  }

  @Test
  protected void onlyTheWritableMountsAndTemporaryFoldersTakeFiles() throws IOException {
    Files.setPosixFilePermissions(trial.input, PosixFilePermissions.fromString("rwxrwxrwx"));

    assertThat(
            printed(
                """
                for f in / /etc /usr /dev /home /countersign /countersign/input /tmp /dev/shm . ~; do
                  if touch $f/probe; then echo $f; fi
                done
                """))
        .isEqualTo("/tmp\n/dev/shm\n.\n/home/bot\n");
    assertThat(printed("ls -A /tmp /dev/shm")).doesNotContain("probe");
  }

  @Test
  protected void theServersHomeIsOutOfReach() throws Exception {
    Files.writeString(trial.home.token(), "reached");
    String token = quoted(trial.home.token());

    assertOnlyOutside("cat " + token + " /workspace/../../token /proc/1/root" + token);
  }

  @Test
  protected void theServersVariablesAndProcessesAreOutOfSight() throws Exception {
    String mark = UUID.randomUUID().toString();
    ProcessBuilder builder = new ProcessBuilder("sleep", "600");
    builder.environment().put("KEY", mark);
    Process neighbour = builder.start();
    try {
      assertOnlyOutside("grep -qs KEY=" + mark + " /proc/[0-9]*/environ && echo reached");
      assertOnlyOutside("kill -0 " + neighbour.pid() + " && echo reached");
    } finally {
      neighbour.destroy();
    }
    Set<String> expected = new HashSet<>(variablesOfImage());
    expected.addAll(List.of("PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TMPDIR"));
    assertThat(trial.run(runner, "env").out().lines().map(line -> line.split("=", 2)[0]))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  protected void theHostsLoopbackIsOutOfReach() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.ofLiteral("127.0.0.1"))) {
      assertOnlyOutside(
          python(
              "import socket; socket.create_connection(('127.0.0.1', %s)); print('reached')"
                  .formatted(server.getLocalPort())));
    }
    String interfaces = printed(python("import socket; print(socket.if_nameindex())"));
    assertThat(interfaces).contains("'lo'");
    assertThat(Stream.of("eth", "'en", "'wl").anyMatch(interfaces::contains))
        .as(interfaces)
        .isEqualTo(hasNetworkInterface());
  }

  @Test
  protected void theHostsUnixSocketsAreOutOfReach() throws Exception {
    Path path = trial.top.resolve("other");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(path));
      assertOnlyOutside(
          python(
              "import socket; socket.socket(socket.AF_UNIX).connect('%s'); print('reached')"
                  .formatted(path)));
    }
  }

  @Test
  protected void theBotHasANameAndNoPrivilege() {
    assertThat(printed("id -un; getent hosts localhost; cat /proc/self/status"))
        .startsWith("bot\n")
        .contains("localhost", "NoNewPrivs:\t1", "Seccomp:\t2")
        .contains("CapEff:\t0000000000000000", "CapBnd:\t0000000000000000");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ptrace    | c.ptrace(0, 0, 0, 0)
          unshare   | c.unshare(0x10000000)
          keyctl    | c.syscall(219 if os.uname().machine == "aarch64" else 250, 0, -1, 1)
          fallocate | c.fallocate(os.memfd_create("x"), 0, ctypes.c_long(0), ctypes.c_long(1))
          """)
  protected void theFilterDenies(String name, String call) throws Exception {
    String probe = python("import ctypes, os; c = ctypes.CDLL(None); print(" + call + " >= 0)");

    assertThat(printed(probe)).as(name).isEqualTo("False\n");
    Needs.that(trial.outside(probe).equals("True\n"), "this machine itself denies " + name);
  }

  @Test
  protected void aBotCannotRewriteTheProcessAboveIt() throws Exception {
    assertOnlyOutside("(exec 3>>/proc/self/mem) && echo reached");
    assertThat(printed("(exec 3>>/proc/1/mem) || echo denied")).isEqualTo("denied\n");
  }

  @Test
  protected void aBotCannotForgeItsStatus() {
    Outcome outcome =
        sh(
            """
            for signal in $(seq 1 64); do kill -$signal $PPID; done
            for fd in /proc/$PPID/fd/*; do
              printf '\\1\\0\\0\\0\\0\\0\\0\\0{"exit-code": 0}\\nready\\nexit 0\\n' >>$fd
            done
            (sleep 0; exit 0) &
            exit 3
            """);

    assertThat(outcome.ending().kind()).isEqualTo(Kind.EXITED);
    assertThat(outcome.ending().exitCode()).isEqualTo(3);
  }

  @Test
  protected void theGatewayAnswersFromTheFirstMomentAndEveryTime() {
    needsInside("curl");

    assertThat(printed("for i in 1 2 3; do curl -sS " + SandboxPaths.GATEWAY_URL + "/$i; done"))
        .isEqualTo("hello".repeat(3));
    assertThat(trial.gateway.requests).contains("GET /1 HTTP/1.1");
  }

  @ParameterizedTest
  @ValueSource(ints = {SandboxPaths.GATEWAY_PORT, 8123})
  protected void aClientThatHasFinishedSendingGetsTheWholeAnswer(int port) {
    trial.loopbackServices.add(8123);

    String count =
        printed(
            python(
                """
                import socket
                s = socket.create_connection(('127.0.0.1', %s))
                s.sendall(b'GET /late HTTP/1.0\\r\\n\\r\\n')
                s.shutdown(socket.SHUT_WR)
                print(len(s.makefile('rb').read()))
                """
                    .formatted(port)));

    assertThat(count).isEqualTo(StandInGateway.LATE_BYTES + "\n");
  }

  @Test
  protected void aLoopbackServiceIsATunnelThroughTheGateway() {
    needsInside("curl");
    trial.environment.putAll(SandboxNetwork.environment());
    trial.loopbackServices.addAll(List.of(8123, 8124));

    assertThat(printed("curl -sS http://localhost:8124/jar")).isEqualTo("hello");

    assertThat(trial.gateway.requests).hasSize(2).endsWith("GET /jar HTTP/1.1");
    assertThat(trial.gateway.requests.getFirst()).startsWith("CONNECT 127.0.0.1:8124 ");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          curl    | curl https://mirror.test/
          git     | git ls-remote https://mirror.test/r.git
          python3 | python3 -c "import urllib.request as r; r.urlopen('https://mirror.test/')"
          npm     | npm view --fetch-retries=0 --registry https://mirror.test/ package
          """)
  protected void realToolsRunAndFindTheGateway(String program, String script) throws IOException {
    assertFindsTheGateway(program, script);
  }

  protected void assertFindsTheGateway(String program, String script) throws IOException {
    needsInside(program);
    trial.environment.putAll(SandboxNetwork.environment());
    for (Map.Entry<String, String> file : SandboxNetwork.homeFiles().entrySet()) {
      Path path = trial.botHome.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue());
    }
    Files.writeString(
        trial.workspace.resolve("pom.xml"),
        """
        <project><modelVersion>4.0.0</modelVersion><artifactId>a</artifactId>
        <parent><groupId>g</groupId><artifactId>p</artifactId><version>1</version></parent>
        <repositories><repository><id>central</id><url>https://mirror.test/</url></repository>
        </repositories></project>
        """);
    Files.writeString(
        trial.workspace.resolve("Fetch.java"),
        """
        class Fetch { public static void main(String[] a) throws Exception {
          java.net.URI.create("https://mirror.test/").toURL().openStream(); } }
        """);

    Outcome outcome = sh(script);

    assertThat(trial.gateway.requests)
        .as("%s", outcome)
        .anyMatch(request -> request.startsWith("CONNECT mirror.test:443 "));
  }

  @Test
  protected void gitWorksInAReadOnlyWorkspace() throws Exception {
    Needs.program("git");
    trial.outside(
        "git init -q " + quoted(trial.workspace) + "; touch " + quoted(trial.workspace) + "/f");
    trial.mounts.set(0, new Mount(trial.workspace, SandboxPaths.WORKSPACE, false));

    assertThat(printed("git status --short && ! touch g")).isEqualTo("?? f\n");
  }

  @Test
  protected void nothingOfARunIsLeftWhenItsCommandEnds() throws Exception {
    String mark = UUID.randomUUID().toString();
    printed(
        """
        mkfifo pipe
        (setsid sh -c 'exec 3<>pipe; touch up; sleep 600; :' %s >/dev/null 2>&1 &)
        until [ -e up ]; do sleep 0.01; done
        """
            .formatted(mark));

    assertThat(isAlive(mark)).isFalse();
  }

  @Test
  protected void stopEndsEveryProcess() throws Exception {
    String mark = UUID.randomUUID().toString();
    String stubborn = "setsid sh -c 'trap \"\" TERM; exec 3<>pipe; echo up; sleep 600; :' " + mark;
    Sandbox sandbox = trial.start(runner, "sh", "-c", "mkfifo pipe; " + stubborn + " & wait");
    trial.awaitOutput("up");
    assertThat(isAlive(mark)).as("the control").isTrue();

    sandbox.stop();

    assertThat(sandbox.await().kind()).isEqualTo(Kind.STOPPED);
    assertThat(sandbox.await().exitCode()).isNotZero();
    assertThat(isAlive(mark)).isFalse();
  }

  @Test
  protected void stopAfterTheEndChangesNothing() {
    Sandbox sandbox = trial.start(runner, "true");
    sandbox.await();
    sandbox.stop();

    assertThat(sandbox.await().succeeded()).isTrue();
  }

  @Test
  protected void anInterruptStopsTheRun() {
    Sandbox sandbox = trial.start(runner, "sleep", "600");
    Thread.currentThread().interrupt();

    Ending ending = sandbox.await();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ending.kind()).isEqualTo(Kind.STOPPED);
  }

  @Test
  protected void aRunOutlivesTheThreadThatStartedIt() throws Exception {
    CompletableFuture<Sandbox> sandbox = new CompletableFuture<>();
    Thread.ofPlatform().start(() -> sandbox.complete(trial.start(runner, "sleep", "0.3"))).join();

    assertThat(sandbox.get().await().succeeded()).isTrue();
  }

  @Test
  protected void outputThatCannotBeStoredStopsTheRun() {
    Ending ending =
        runner
            .start(
                trial.spec("sh", "-c", "echo a; sleep 600"),
                (stream, bytes) -> {
                  throw new IllegalStateException("no database");
                })
            .await();

    assertThat(ending.kind()).isEqualTo(Kind.STOPPED);
    assertThat(ending.detail()).contains("no database");
  }

  @Test
  protected void aHangEndsAtTheTimeLimit() {
    trial.limits = Limits.of(Duration.ofMillis(200), null, null, null);

    assertThat(sh("trap '' TERM; sleep 600").ending().kind()).isEqualTo(Kind.TIME_LIMIT);
  }

  /** No test by itself, since a pod's time limit is fixed. */
  protected final void requireThatTheTimeLimitCanBePutOff() {
    trial.limits = Limits.of(Duration.ofSeconds(2), null, null, null);
    Sandbox sandbox = trial.start(runner, "sleep", "2.3");

    sandbox.allowLonger(Duration.ofMinutes(5));

    assertThat(sandbox.await().succeeded()).isTrue();
  }

  @Test
  protected void aFloodEndsAtTheLogLimit() {
    trial.limits = Limits.defaults().withLogBytes(100_000);

    Outcome flood = sh("yes >&2 & yes");

    assertThat(flood.ending().kind()).isEqualTo(Kind.LOG_LIMIT);
    assertThat(flood.out() + flood.err()).hasSize(100_000);
    assertThat(printed("head -c 100000 /dev/zero")).hasSize(100_000);
    assertThat(sh("head -c 100001 /dev/zero").ending().kind()).isEqualTo(Kind.LOG_LIMIT);
  }

  @Test
  protected void memoryIsLimitedOverAllProcesses() {
    assertMemoryLimited();
  }

  protected void assertMemoryLimited() {
    String hog = python("import time; held = b'x' * (40 << 20); print('held'); time.sleep(%s)");
    trial.limits = defaultsOf(100 * MIB, 1024);

    assertThat(printed(hog.formatted(0.2))).isEqualTo("held\n");
    assertThat(sh("for i in 1 2 3 4; do " + hog.formatted(20) + " & done; wait").ending().kind())
        .isEqualTo(Kind.MEMORY_LIMIT);
  }

  @Test
  protected void theTemporaryFolderIsBounded() {
    trial.limits = defaultsOf(64 * MIB, 1024);

    printed("head -c 10M /dev/zero >/tmp/file");
    assertThat(sh("head -c 200M /dev/zero >/tmp/file && sleep 20").ending().succeeded()).isFalse();
  }

  @Test
  protected void processesAreLimited() {
    assertProcessesLimited();
  }

  protected void assertProcessesLimited() {
    String spawn =
        python(
            """
            import os, time
            made = 0
            try:
                while made < %s:
                    if os.fork() == 0: time.sleep(60); os._exit(0)
                    made += 1
                    print(made, flush=True)
            except OSError: pass
            time.sleep(%s)
            """);
    trial.limits = Limits.of(null, null, 20, null);

    assertThat(printed("exec " + spawn.formatted(19, 0.2))).endsWith("19\n");
    Outcome outcome = sh("exec " + spawn.formatted(200, 20));
    assertThat(outcome.ending().kind()).isEqualTo(Kind.PROCESS_LIMIT);
    if (!samplesProcesses()) {
      assertThat(outcome.out().lines()).hasSizeLessThan(25);
    }
  }

  @Test
  protected void fillingTheDiskEndsTheRun() throws IOException {
    Files.write(trial.workspace.resolve("there before"), new byte[5 << 20]);
    trial.limits = Limits.defaults().withDiskBytes(4 * MIB);

    printed("head -c 3M /dev/zero >small");
    assertThat(sh("for i in 1 2 3; do head -c 2M /dev/zero >~/$i; done; sleep 60").ending().kind())
        .isEqualTo(Kind.RESULT_LIMIT);
    assertThat(sh("truncate -s 10G sparse").ending().kind()).isEqualTo(Kind.RESULT_LIMIT);
  }

  @Test
  protected void aLimitThatWasSetIsHeldOrRefused() {
    assertSetLimitHeldOrRefused();
  }

  protected void assertSetLimitHeldOrRefused() {
    trial.limits = Limits.of(null, 256 * MIB, null, null);

    if (runner.unheldLimits(trial.limits).stream().anyMatch(l -> l.startsWith("memory"))) {
      assertRefused("limit-not-held");
    } else {
      // No process has this memory mapped, so only the kernel's own count sees it.
      String hidden =
          "import os; f = os.memfd_create('x'); [os.write(f, bytes(1 << 20)) for i in range(400)]";
      assertThat(sh(python(hidden)).ending().kind()).isEqualTo(Kind.MEMORY_LIMIT);
    }
  }
}
