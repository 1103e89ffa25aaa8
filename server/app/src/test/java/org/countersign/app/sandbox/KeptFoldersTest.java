package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.countersign.app.jobs.Lease;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TestTeam;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds wherever kept storage lies. */
abstract class KeptFoldersTest {
  static final KeptFolders.Key KEY = KeptFolders.Key.own("coder", "app");
  private static final int MOST_BYTES = 3 << 20;

  final Database database = TestDatabase.database();
  final TeamId team = TestDatabase.newTeam();
  @TempDir Path folder;

  record Run(Lease lease, Path files, KeptFolders.Copy copy) {
    Optional<String> end() {
      try (copy) {
        return copy.keep(MOST_BYTES, PathView.WHOLE, DataClass.INTERNAL);
      }
    }
  }

  /** The server that takes the next step. */
  abstract KeptFolders server();

  Lease lease(TeamId of, UUID task) {
    return database.call(of.organisation(), tx -> Lease.take(tx, of, task, "task"));
  }

  Run copy(Lease lease, KeptFolders.Key key) throws IOException {
    Path files = Files.createTempDirectory(folder, "run");
    return new Run(lease, files, server().copy(lease, key, files, _ -> true).orElseThrow());
  }

  /** Puts it on record, as the supervisor does with a run that it starts. */
  Run started(Run run) {
    database.run(
        team.organisation(),
        tx ->
            tx.update(
                """
                insert into run (team_id, owner_id, id, kind, commit_id, status, detail, notes, hosts, tokens, started_at)
                values (?, ?, gen_random_uuid(), 'WORKER', '', 'SUCCEEDED', '', '[]', '[]', 0, now())
                """,
                team.team(),
                run.lease().owner()));
    return run;
  }

  Run start() throws IOException {
    return started(copy(lease(team, UUID.randomUUID()), KEY));
  }

  void keep(String text) throws IOException {
    Run run = start();
    Files.writeString(run.files().resolve("a"), text);
    assertThat(run.end()).isEmpty();
  }

  void clear(Predicate<KeptFolders.Key> which) {
    database.run(team.organisation(), tx -> server().clear(tx, team.team(), which));
  }

  List<KeptFolders.About> list() {
    return database.call(team.organisation(), tx -> server().list(tx, team.team()));
  }

  @Test
  void filesKeepTheirBytesTimesAndModes() throws IOException {
    byte[] bytes = new byte[2_500_000];
    new Random(1).nextBytes(bytes);
    FileTime time = FileTime.from(Instant.parse("2020-01-02T03:04:05.123456Z"));
    Run run = start();
    Files.createDirectories(run.files().resolve("a/empty"));
    Path tool = Files.write(run.files().resolve("a/tool"), bytes);
    Files.setPosixFilePermissions(tool, PosixFilePermissions.fromString("rwxr-x---"));
    Files.setLastModifiedTime(tool, time);
    assertThat(run.end()).isEmpty();

    Path next = start().files().resolve("a");

    assertThat(next.resolve("empty")).isEmptyDirectory();
    assertThat(Files.mismatch(next.resolve("tool"), tool)).isEqualTo(-1);
    assertThat(next.resolve("tool")).isExecutable();
    assertThat(Files.getLastModifiedTime(next.resolve("tool"))).isEqualTo(time);
  }

  @Test
  void whatIsNotFitIsNotCopied() throws IOException {
    keep("earlier");
    Path files = Files.createTempDirectory(folder, "run");

    assertThat(
            server().copy(lease(team, UUID.randomUUID()), KEY, files, about -> about.bytes() < 7))
        .isEmpty();
    assertThat(files).isEmptyDirectory();
  }

  @Test
  void noLinkIsFollowedInKeepingCopyingOrClearing() throws IOException {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path large = Files.write(outside.resolve("large"), new byte[MOST_BYTES + 1]);
    Run run = start();
    Files.createSymbolicLink(run.files().resolve("folder"), outside);
    Files.createSymbolicLink(run.files().resolve("file"), large);
    TestTeam.run(run.files, "mkfifo", "pipe");

    assertThat(run.end()).isEmpty();
    Path next = start().files();
    clear(_ -> true);

    assertThat(next.resolve("folder")).isSymbolicLink();
    assertThat(next.resolve("file")).isSymbolicLink();
    assertThat(next.resolve("pipe")).doesNotExist();
    assertThat(large).exists();
  }

  @Test
  void runsAtOnceEachSeeTheFilesOfOneRun() {
    IntStream.range(0, 4)
        .mapToObj(worker ->
            CompletableFuture.runAsync(
                () -> assertThatCode(() -> takeTurns(worker)).doesNotThrowAnyException(),
                Thread::startVirtualThread))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void takeTurns(int worker) throws IOException {
    for (int round = 0; round < 3; round++) {
      Run run = start();
      Set<String> found = new HashSet<>();
      for (int name = 0; name < 20; name++) {
        Path file = run.files().resolve("f" + name);
        found.add(Files.exists(file) ? Files.readString(file) : "none");
        Files.writeString(file, worker + "/" + round);
      }
      Files.write(run.files().resolve("several chunks"), new byte[MOST_BYTES - 1000]);
      assertThat(found).hasSize(1);
      assertThat(run.end()).isEmpty();
    }
  }

  @Test
  void aRunDoesNotBringBackWhatWasClearedUnderIt() throws IOException {
    Run run = start();
    clear(KEY::equals);

    assertThat(run.end()).contains("it was cleared during the run");
    assertThat(list()).isEmpty();
  }

  @Test
  void tooManyLevelsAreNotKept() throws IOException {
    Run run = start();
    Files.createDirectories(run.files().resolve("a/".repeat(101)));

    assertThat(run.end().orElseThrow()).contains("100 levels");
  }
}
