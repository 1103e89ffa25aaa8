package org.countersign.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.runner.contract.Needs;
import org.countersign.runner.contract.RunnerContract;
import org.countersign.runner.contract.Trial;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalRunnerTest extends RunnerContract {
  private static final Host HOST = Host.current();

  @BeforeAll
  static void needsASandbox() {
    Needs.program("bwrap");
    Needs.program("socat");
    RunnerDoctor.checks(new Home(Path.of("/nowhere"))).stream()
        .filter(check -> check.name().equals("user namespaces"))
        .forEach(check -> Needs.that(check.outcome().name().equals("PASS"), check.detail()));
  }

  @Override
  protected Runner newRunner(Home home) {
    return new LocalRunner(home);
  }

  private static Host withoutCgroups(boolean root, String kernel) {
    return new Host(HOST.programFolders(), root, kernel, Cgroups.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mvn -B validate", "java -XX:TieredStopAtLevel=1 Fetch.java"})
  void theHostsJavaToolsFindTheGateway(String script) throws IOException {
    assertFindsTheGateway(script.substring(0, script.indexOf(' ')), script);
  }

  @Test
  void theTimeLimitCanBePutOff() {
    requireThatTheTimeLimitCanBePutOff();
  }

  @Test
  void everyNamespaceIsItsOwn() throws Exception {
    String list = "cd /proc/self/ns && readlink user mnt pid net ipc uts cgroup";

    assertThat(printed(list).lines())
        .hasSize(7)
        .doesNotContainAnyElementsOf(trial.outside(list).lines().toList());
    assertThat(printed("cut -d' ' -f6 /proc/self/stat")).as("its session").isEqualTo("1\n");
  }

  @Test
  void theFirstProcessTellsNothingOfTheHost() {
    assertThat(printed("cat /proc/1/cmdline /proc/1/environ").split("\0"))
        .containsExactlyInAnyOrder(
            "/bin/sh", FileView.INIT, "PATH=" + Shell.PATH, "PWD=/workspace");
    assertThat(printed("ls /proc/self/fd")).isEqualTo("0\n1\n2\n3\n");
  }

  @Test
  void onTheHostTheBotIsNeverRoot() throws Exception {
    Sandbox sandbox = trial.start(runner, "sh", "-c", "touch mine; echo up; sleep 600");
    trial.awaitOutput("up");
    Object owner = Files.getAttribute(trial.workspace.resolve("mine"), "unix:uid");
    sandbox.stop();
    sandbox.await();

    assertThat(owner).isNotEqualTo(0);
  }

  @Test
  void theHostsSettingsAreAbsent() {
    assertThat(printed("ls -A / /etc /etc/ssl /etc/maven /usr/etc /usr/local/etc; true").lines())
        .contains("passwd")
        .doesNotContain(
            "root",
            "run",
            "sys",
            "opt",
            "shadow",
            "private",
            "settings.xml",
            "npmrc",
            "machine-id");
  }

  @Test
  void aToolchainComesFirstOnPathAndIsReadOnly() throws IOException {
    Path jdk = trial.tool("java", "echo from the toolchain");
    Files.setPosixFilePermissions(jdk, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path link = Files.createSymbolicLink(trial.top.resolve("current"), jdk);
    trial.toolchain.add(link);

    assertThat(printed("java; echo $JAVA_HOME; ! touch $JAVA_HOME/file"))
        .isEqualTo("from the toolchain\n" + link + "\n");
  }

  @Test
  void aToolchainsRegistryPasswordsAreHidden() throws Exception {
    Path tool = trial.tool("npm", "");
    trial.outside(
        "umask 022; cd %s; mkdir etc conf; echo reached | tee etc/npmrc conf/settings.xml"
            .formatted(quoted(tool)));
    Path link = Files.createSymbolicLink(trial.top.resolve("current"), tool);
    trial.toolchain.add(link);

    assertOnlyOutside(
        "for t in %s %s; do cat \"$t/etc/npmrc\" \"$t/conf/settings.xml\"; done"
            .formatted(quoted(tool), quoted(link)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/",
        "/etc",
        "/etc/ssl",
        "/home",
        "/home/a",
        "/root",
        "/proc",
        "/run",
        "/tmp",
        "/var",
        "/usr/../etc",
        "/workspace/jdk",
        "jdk",
        "/opt/a:b"
      })
  void aToolchainThatIsMoreThanProgramsIsRefused(String folder) {
    trial.toolchain.add(Path.of(folder));

    assertRefused("toolchain-refused");
  }

  @Test
  void aToolchainAroundOrInsideTheHomeIsRefusedEvenThroughALink() throws IOException {
    Path link = Files.createSymbolicLink(trial.top.resolve("jdk"), trial.input);
    for (Path folder : List.of(trial.top, trial.home.root(), trial.input, link)) {
      trial.toolchain.clear();
      trial.toolchain.add(folder);
      assertRefused("toolchain-refused");
    }
  }

  @Test
  void aMissingToolchainIsRefused() {
    trial.toolchain.add(trial.top.resolve("jdk"));

    assertRefused("toolchain-missing");
  }

  @Test
  void aMountOfTheHomeIsRefused() {
    trial.mounts.add(new Mount(trial.home.root(), "/countersign/base", false));

    assertRefused("mount-refused");
  }

  @Test
  void aPrivilegedLoopbackPortIsRefused() {
    trial.loopbackServices.add(443);

    assertRefused("loopback-port-privileged");
  }

  @Test
  void aHomeUnderAProgramFolderIsHidden() {
    assertThat(printed("ls -A /usr/share")).as("the control").isNotEmpty();
    runner = new LocalRunner(new Home(Path.of("/usr/share")));

    assertThat(printed("ls -A /usr/share")).isEmpty();
  }

  @Test
  void withoutItsProgramsTheRunnerRefuses() {
    runner = new LocalRunner(trial.home, new Host(List.of(), HOST.root(), "6.1", Cgroups.NONE));

    assertRefused("runner-program-missing");
  }

  @Test
  void withoutCgroupsTheLimitsAreStillWatched() {
    runner = new LocalRunner(trial.home, withoutCgroups(HOST.root(), HOST.kernel()));

    assertThat(runner.unheldLimits(Limits.defaults())).anyMatch(l -> l.startsWith("memory: "));
    assertSetLimitHeldOrRefused();
    assertMemoryLimited();
    assertProcessesLimited();
  }

  @Test
  void anOldKernelCannotHoldAnOrdinaryUsersProcessLimit() {
    runner = new LocalRunner(trial.home, withoutCgroups(false, "5.10.0-28-amd64"));
    trial.limits = Limits.of(null, null, 100, null);

    assertThat(runner.unheldLimits(Limits.defaults())).anyMatch(l -> l.startsWith("processes: "));
    assertRefused("limit-not-held");
  }

  @Test
  void theOptionsOfTheOldestBubblewrapSuffice() throws Exception {
    var oldest = new Host.Bubblewrap(HOST.bubblewrap().program(), "bubblewrap 0.6.1");
    runner = new LocalRunner(trial.home, withoutCgroups(HOST.root(), HOST.kernel()), oldest);

    assertOnlyOutside("bwrap --unshare-user --ro-bind / / echo reached");
    trial.limits = defaultsOf(64 * MIB, 1024);
    assertThat(sh("head -c 200M /dev/zero >/tmp/file; sleep 20").ending().kind())
        .isEqualTo(Kind.MEMORY_LIMIT);
  }

  @Test
  void aRunLeavesNoCgroupAndNoTemporaryFolder() throws IOException {
    printed("true");

    assertThat(leftoversOf(ProcessHandle.current().pid())).isEmpty();
  }

  @Test
  void aKilledServerTakesItsSandboxAlongAndTheNextOneSweeps() throws Exception {
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + trial.top,
                "-cp",
                System.getProperty("java.class.path"),
                Server.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<ProcessHandle> sandbox;
    try {
      assertThat(server.inputReader().readLine()).isEqualTo("up");
      Files.createDirectory(
          Stage.parent().resolve("countersign-sandbox-" + server.pid() + "-" + UUID.randomUUID()));
      sandbox = server.descendants().toList();
      assertThat(sandbox).hasSizeGreaterThanOrEqualTo(4);
      List<Path> live = leftoversOf(server.pid());
      new LocalRunner(trial.home).sweep();
      assertThat(leftoversOf(server.pid())).isNotEmpty().isEqualTo(live);
    } finally {
      server.destroyForcibly().waitFor();
    }

    while (sandbox.stream().anyMatch(LocalSandbox::isRunning)) {
      Thread.sleep(5);
    }
    new LocalRunner(trial.home).sweep();
    assertThat(leftoversOf(server.pid())).isEmpty();
  }

  private static List<Path> leftoversOf(long server) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path parent :
        new Path[] {Stage.parent(), HOST.cgroups().memory(), HOST.cgroups().pids()}) {
      if (parent != null) {
        try (Stream<Path> children = Files.list(parent)) {
          children
              .filter(
                  c -> c.getFileName().toString().startsWith("countersign-sandbox-" + server + "-"))
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  /** Holds one sandbox until it is killed. */
  static final class Server {
    private Server() {}

    public static void main(String[] arguments) throws Exception {
      Trial trial = new Trial();
      SandboxSpec spec = trial.spec("sh", "-c", "setsid sleep 300 & echo up; sleep 300");
      Sandbox sandbox = new LocalRunner(trial.home).start(spec, trial);
      trial.awaitOutput("up");
      System.out.println("up");
      sandbox.await();
    }
  }
}
