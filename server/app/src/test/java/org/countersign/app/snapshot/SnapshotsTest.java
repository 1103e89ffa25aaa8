package org.countersign.app.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.countersign.app.snapshot.Snapshots.Built;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
  private static final UUID TEAM = new UUID(0, 1);
  private static final String KEY = Sha256.hex("key");

  @TempDir Path top;
  private Snapshots snapshots;
  private Path home;
  private Path workspace;
  private final AtomicInteger builds = new AtomicInteger();

  @BeforeEach
  void prepare() throws IOException {
    snapshots = new Snapshots(top.resolve("cache"));
    home = Files.createDirectory(top.resolve("home"));
    workspace = Files.createDirectory(top.resolve("workspace"));
  }

  private static void sh(Path folder, String script) {
    try {
      Process shell = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile()).start();
      assertThat(shell.onExit().join().exitValue()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Built build() {
    String name = "setup" + builds.incrementAndGet();
    sh(
        top,
        """
        mkdir %s; cd %s; mkdir -p home/.m2 workspace; echo jar >home/.m2/a.jar; cd workspace
        mkdir -p .git src sub node_modules/.bin node_modules/a/.git target/empty
        echo base | tee .git/config src/Main.java node_modules/a/.git/HEAD target/out >node_modules/a/run
        chmod +x node_modules/a/run; ln -s ../a/run node_modules/.bin/run; ln -s ../../home outward
        mkfifo target/pipe
        """
            .formatted(name, name));
    Path folder = top.resolve(name);
    return new Built(
        folder.resolve("home"),
        folder.resolve("workspace"),
        Set.of("src/Main.java", "sub")::contains);
  }

  private String[] stored() {
    return top.resolve("cache/snapshots/" + TEAM).toFile().list();
  }

  @Test
  void aCopyHoldsTheHomeAndWhatIsUntracked() {
    Set<String> added = snapshots.obtain(TEAM, KEY, this::build).copyInto(home, workspace);

    assertThat(added)
        .containsExactlyInAnyOrder(
            "node_modules/a/run", "node_modules/.bin/run", "target/out", "outward");
    assertThat(workspace.toFile().list()).containsOnly("node_modules", "target", "outward");
    assertThat(workspace.resolve("node_modules/.bin/run")).isSymbolicLink().isExecutable();
    assertThat(workspace.resolve("outward")).isSymbolicLink();
    assertThat(workspace.resolve("target/empty")).isEmptyDirectory();
    assertThat(home.resolve(".m2/a.jar")).hasContent("jar");
  }

  @Test
  void aRunCannotWriteBack() throws IOException {
    Snapshot snapshot = snapshots.obtain(TEAM, KEY, this::build);
    snapshot.copyInto(home, workspace);
    Files.writeString(home.resolve(".m2/a.jar"), "poisoned");
    Path next = Files.createDirectory(top.resolve("next"));

    snapshot.copyInto(next, workspace);

    assertThat(next.resolve(".m2/a.jar")).hasContent("jar");
  }

  @Test
  void theCommitWinsAndItsLinksAreNotFollowed() throws IOException {
    Path victim = Files.createDirectory(top.resolve("victim"));
    sh(workspace, "ln -s ../victim node_modules; mkdir target; ln -s ../../victim/file target/out");
    Files.writeString(workspace.resolve("outward"), "tracked");

    Set<String> added = snapshots.obtain(TEAM, KEY, this::build).copyInto(home, workspace);

    assertThat(added).isEmpty();
    assertThat(victim).isEmptyDirectory();
    assertThat(workspace.resolve("outward")).hasContent("tracked");
  }

  @Test
  void outputOfTheBaseLooksOlderThanTheCommitsSources() throws IOException {
    Path source = Files.writeString(workspace.resolve("main.c"), "changed");

    snapshots.obtain(TEAM, KEY, this::build).copyInto(home, workspace);

    assertThat(Files.getLastModifiedTime(workspace.resolve("target/out")))
        .isLessThan(Files.getLastModifiedTime(source));
  }

  @Test
  void callersAtOnceShareOneBuildButTeamsDoNot() throws InterruptedException {
    List<Thread> callers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      callers.add(Thread.ofVirtual().start(() -> snapshots.obtain(TEAM, KEY, this::build)));
    }
    for (Thread caller : callers) {
      caller.join();
    }
    new Snapshots(top.resolve("cache")).obtain(TEAM, KEY, this::build);
    assertThat(builds).hasValue(1);

    snapshots.obtain(new UUID(0, 2), KEY, this::build);
    assertThat(builds).hasValue(2);
  }

  @Test
  void aBuildThatFailsHalfWayLeavesNothingAndIsTriedAgain() {
    Built half = new Built(build().home(), top.resolve("gone"), path -> false);

    assertThatThrownBy(() -> snapshots.obtain(TEAM, KEY, () -> half))
        .isInstanceOfSatisfying(
            Refusal.class, r -> assertThat(r.code()).isEqualTo("snapshot-not-stored"));
    assertThat(stored()).isEmpty();
    assertThat(snapshots.obtain(TEAM, KEY, this::build).copyInto(home, workspace)).isNotEmpty();
  }

  @Test
  void pruningSparesTheNewestTheRecentAndThoseBeingCopied() throws IOException {
    Path team = top.resolve("cache/snapshots/" + TEAM);
    Files.createDirectories(team.resolve("scratch-of-a-crash/home"));
    List<String> keys = new ArrayList<>();
    for (int age = 0; age < Snapshots.KEPT_PER_TEAM + 2; age++) {
      keys.add(Sha256.hex("old" + age));
      Path folder = Files.createDirectory(team.resolve(keys.getLast()));
      Files.setLastModifiedTime(folder, FileTime.from(Instant.now().minusSeconds(60L + age)));
    }
    snapshots.obtain(TEAM, KEY, this::build);
    assertThat(stored()).hasSize(keys.size() + 1).doesNotContain("scratch-of-a-crash");

    Snapshots later =
        new Snapshots(top.resolve("cache"), Clock.offset(Clock.systemUTC(), Duration.ofDays(1)));
    Path copying = team.resolve(keys.getLast());
    later.hold(copying);
    Files.setLastModifiedTime(copying, FileTime.from(Instant.EPOCH));
    later.obtain(TEAM, Sha256.hex("new"), this::build);

    assertThat(stored())
        .hasSize(Snapshots.KEPT_PER_TEAM + 1)
        .contains(KEY, Sha256.hex("new"), keys.getFirst(), keys.getLast());
  }

  @Test
  void theKeyChangesWithEachPartAndWithAToolchainReplacedInPlace() throws IOException {
    Path java =
        Files.writeString(Files.createDirectories(top.resolve("jdk/bin")).resolve("java"), "");
    List<String> jdk = List.of(top.resolve("jdk").toString());
    var locks = new TreeMap<>(Map.of("pom.xml", "1"));
    String key = Snapshots.key(TEAM, "app", "mvn", jdk, locks);
    assertThat(Snapshots.key(TEAM, "app", "mvn", jdk, locks)).isEqualTo(key);

    List<String> keys =
        new ArrayList<>(
            List.of(
                key,
                Snapshots.key(new UUID(0, 2), "app", "mvn", jdk, locks),
                Snapshots.key(TEAM, "appm", "vn", jdk, locks),
                Snapshots.key(TEAM, "app", "npm", jdk, locks),
                Snapshots.key(TEAM, "app", "mvn", List.of(), locks),
                Snapshots.key(TEAM, "app", "mvn", jdk, new TreeMap<>(Map.of("pom.xml", "2")))));
    Files.writeString(java, "newer");
    keys.add(Snapshots.key(TEAM, "app", "mvn", jdk, locks));

    assertThat(keys).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server/core/pom.xml",
        ".mvn/wrapper/maven-wrapper.properties",
        "a/build.gradle.kts",
        "gradle/libs.versions.toml",
        "web/package-lock.json",
        "yarn.lock",
        "pnpm-lock.yaml",
        ".npmrc",
        "requirements-dev.txt",
        "requirements/base.in",
        "uv.lock",
        "go.sum",
        "Cargo.toml"
      })
  void isALockFile(String path) {
    assertThat(Snapshots.isLockFile(path)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "src/Lock.java", "my-pom.xml", "docs/requirements.md"})
  void isNoLockFile(String path) {
    assertThat(Snapshots.isLockFile(path)).isFalse();
  }
}
