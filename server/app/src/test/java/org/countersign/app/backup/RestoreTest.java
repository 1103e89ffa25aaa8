package org.countersign.app.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Halts;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.Steering;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Secrets;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.cli.embedded.EmbeddedServer;
import org.countersign.cli.embedded.HomeRestore;
import org.countersign.core.Home;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.Restored;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.HaltView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.runner.Folders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each restore is into a PostgreSQL of its own, and each start of a server is a new container. */
class RestoreTest {
  @TempDir Path folder;

  private final List<Home> homes = new ArrayList<>();

  @AfterEach
  void stopDatabases() {
    homes.forEach(home -> EmbeddedServer.stop(home, _ -> {}));
  }

  @Test
  void backupWipeAndRestoreOnAnotherHomeGivesTheSameTasksSecretsAndEvidence() throws IOException {
    assumeTrue("1".equals(System.getenv("COUNTERSIGN_TEST_ALL")));
    Home old = home("old");
    Path safe = Files.createDirectory(folder.resolve("safe"));
    TestTeam team;
    TestTeam stranger;
    Caller second;
    String merged;
    String ready;
    String spent;
    String evidence;
    String link;
    List<TaskView> tasks;
    Backup backup;
    Map<String, String> rows;
    try (Services.Own _ = serve(old)) {
      Files.writeString(old.backupSettings(), "mirror=" + safe);
      team = new TestTeam(folder, "core", get(FirstPerson.class).ensure());
      team.apply();
      get(SecretChanges.class).set(team.first, "core", "MAIN_KEY", "plum-cake-1234");
      second = team.join(TeamRole.APPROVER);
      merged = team.ready(TestTeam.BRIEF);
      team.approve(team.first, merged);
      team.merged(merged);
      ready = team.ready(TestTeam.BRIEF);
      spent = clearance(team, second, Effect.DEPLOY, "prod", "a".repeat(64));
      stranger =
          new TestTeam(
              folder,
              "other",
              Services.newPerson(TestDatabase.newOrganisation(get(Database.class)), true));
      stranger.apply();
      stranger.submit(TestTeam.BRIEF);
      get(Identities.class).set(stranger.first, "other", "other", null, null);
      new PairedTeams.Side(stranger, id(stranger), false)
          .pair(PairedTeams.Side.of(folder, "peer", false), TermsForm.UNCHANGED);
      link = get(Credentials.class).signInLink(team.first).path().replaceFirst(".*=", "");
      Files.createDirectories(old.storage().resolve("kept"));
      Files.writeString(old.storage().resolve("kept/note"), "kept");
      Files.createSymbolicLink(old.storage().resolve("kept/key"), old.backupKey());
      tasks = List.of(team.task(merged), team.task(ready));
      evidence = get(Tasks.class).evidence(team.first, "core", merged);
      rows = rows(team, stranger);
      backup = get(Backups.class).create(team.first);
      get(Clearances.class).use(team.first, "core", spent, Effect.DEPLOY, "prod", "a".repeat(64));
      Files.copy(old.backupKey(), folder.resolve("key"));
      Files.copy(
          old.checkpoints().resolve(id(team).team().toString()), folder.resolve("checkpoint"));
    }
    EmbeddedServer.stop(old, _ -> {});
    Folders.delete(old.root());

    Home fresh = home("new");
    Restored restored =
        restore(
                fresh,
                safe.resolve(Backup.fileName(backup.id())),
                folder.resolve("key"),
                folder.resolve("checkpoint"))
            .restored();

    assertThat(restored.gaps())
        .extracting(Restored.Gap::team, gap -> gap.known() - gap.entries())
        .containsExactlyInAnyOrder(tuple("core", 2L), tuple("other", 0L), tuple("peer", 0L));
    assertThat(fresh.storage().resolve("kept/note")).hasContent("kept");
    assertThat(fresh.storage().resolve("kept/key")).isSymbolicLink();
    assertThat(fresh.backupKey()).hasSameTextualContentAs(folder.resolve("key"));
    try (Services.Own _ = serve(fresh)) {
      assertThat(rows(team, stranger)).isEqualTo(rows);
      assertThat(List.of(team.task(merged), team.task(ready))).isEqualTo(tasks);
      assertThat(get(Tasks.class).evidence(team.first, "core", merged)).isEqualTo(evidence);
      assertThat(get(Secrets.class).mask(id(team)).in("plum-cake-1234")).doesNotContain("plum");
      assertThat(get(Credentials.class).redeem(link)).isEmpty();

      get(Returns.class).record();
      get(Returns.class).record();
      assertThat(team.task(ready).state()).isEqualTo(TaskState.HALTED);
      assertThat(get(Halts.class).list(stranger.first, "other", false)).hasSize(1);
      assertThat(
              get(Database.class)
                  .<Long>call(
                      stranger.first.organisation(),
                      tx -> tx.one("select seq from envelope_counter", row -> row.getLong(1))))
          .isGreaterThanOrEqualTo(backup.madeAt().getEpochSecond());
      HaltView halt = get(Halts.class).list(team.first, "core", false).getFirst();
      assertThat(halt.toString()).contains("had at least", spent);
      refuses("restore-uncleared", () -> team.retract(halt));
      refuses("clearance-needed", () -> get(Restores.class).accept(team.first, "core"));
      String leave =
          clearance(team, second, Effect.RESTORE, Backup.target(backup.id()), backup.sha256());
      assertThat(get(Restores.class).accept(team.first, "core").clearance()).isEqualTo(leave);
      team.retract(halt);

      refuses(
          "instrument-revoked",
          () ->
              get(Clearances.class)
                  .use(team.first, "core", spent, Effect.DEPLOY, "prod", "a".repeat(64)));
      assertThat(BackupsTest.kinds(team)).containsExactly("restored", "restore-cleared");
      team.approve(team.first, ready);
      team.merged(ready);
      team.merged(merged);
    }
  }

  @Test
  void aRestoreOverAHomeNeedsAClearanceKeepsLaterHaltsAndLosesNothingIfItFails()
      throws IOException {
    assumeTrue("1".equals(System.getenv("COUNTERSIGN_TEST_ALL")));
    Home home = home("home");
    TestTeam team;
    TestTeam broken;
    HaltView later;
    String kept;
    String revoked;
    Path file;
    try (Services.Own _ = serve(home)) {
      team = new TestTeam(folder, "core", get(FirstPerson.class).ensure());
      team.apply();
      broken = new TestTeam(folder, "broken", team.first);
      broken.apply();
      Caller second = team.join(TeamRole.APPROVER);
      String task = team.submit(TestTeam.BRIEF);
      get(Steering.class).cancel(team.first, "core", task);
      kept = get(Credentials.class).replaceToken(team.first);
      revoked = get(Credentials.class).replaceToken(second);
      Backup backup = get(Backups.class).create(team.first);
      get(Credentials.class).revokeToken(second);
      file = home.root().resolve("backups").resolve(Backup.fileName(backup.id()));
      clearance(
          team,
          second,
          Effect.ERASE,
          "task/" + task,
          get(Erasures.class).preview(team.first, "core", "task/" + task).digest());
      get(Erasures.class).erase(team.first, "core", "task/" + task);
      later = team.halt(Halt.Scope.BOT, "coder");
      Restores restores = get(Restores.class);
      refuses(
          "clearance-needed",
          () -> restores.allow(team.first, "core", backup.id(), backup.sha256()));
      clearance(team, second, Effect.RESTORE, Backup.target(backup.id()), backup.sha256());
      refuses("role-missing", () -> restores.allow(second, "core", backup.id(), backup.sha256()));
      restores.allow(team.first, "core", backup.id(), backup.sha256());
      refuses(
          "clearance-needed",
          () -> restores.allow(team.first, "core", backup.id(), backup.sha256()));
    }
    EmbeddedServer.stop(home, _ -> {});
    byte[] leave = Files.readAllBytes(home.restoreLeave());
    byte[] whole = Files.readAllBytes(file);
    Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(whole, whole.length - 1));

    refuses("backup-damaged", () -> restore(home, cut, home.backupKey()));
    refuses("clearance-needed", () -> restore(home, file, home.backupKey()));
    assertThat(home.root()).isDirectoryNotContaining("glob:**/re{stor,placed}*");

    Files.write(home.restoreLeave(), leave);
    assertThat(
            Path.of(restore(home, file, home.backupKey()).replaced(), "postgres/data/PG_VERSION"))
        .exists();
    try (Services.Own _ = serve(home)) {
      assertThat(get(Credentials.class).holderOf(kept)).contains(team.first);
      assertThat(get(Credentials.class).holderOf(revoked)).isEmpty();
      broken.refileFirstEntry("other");
      get(Returns.class).record();
      broken.refileFirstEntry("authority");
      refuses("restore-unrecorded", () -> broken.submit(TestTeam.BRIEF));

      List<HaltView> halts = get(Halts.class).list(team.first, "core", false);
      assertThat(halts).hasSize(2).last().extracting(HaltView::id).isEqualTo(later.id());
      assertThat(halts.getFirst().toString()).contains("had at least", "back again: task/T-1");
      team.retract(halts.getFirst());
    }
  }

  private Home home(String name) {
    homes.add(new Home(folder.resolve(name)));
    return homes.getLast();
  }

  private static Services.Own serve(Home home) {
    EmbeddedPostgres.start(home);
    return Services.replacing(Map.of(Home.class, () -> home));
  }

  private static HomeRestore.Done restore(Home home, Path file, Path key, Path... checkpoints)
      throws IOException {
    return HomeRestore.into(
        home,
        file,
        key,
        List.of(checkpoints),
        true,
        order -> Restore.run(order, Map.of()),
        _ -> {});
  }

  private static String clearance(
      TestTeam team, Caller approver, Effect act, String target, String digest) {
    String id =
        get(Clearances.class)
            .request(
                team.first,
                team.name,
                new ClearanceForm(null, act, target, digest, null, "It is needed.", null))
            .id();
    team.allow(approver, id);
    return id;
  }

  private static TeamId id(TestTeam team) {
    return get(Database.class)
        .call(team.first.organisation(), tx -> Access.team(tx, team.first, team.name));
  }

  /** The digest of each table, as each organisation sees it. */
  private static Map<String, String> rows(TestTeam... teams) {
    Map<String, String> digests = new TreeMap<>();
    for (TestTeam team : teams) {
      get(Database.class)
          .run(
              team.first.organisation(),
              tx -> {
                for (String table :
                    tx.list(
                        "select schemaname || '.' || tablename from pg_tables where schemaname in ('countersign', 'directory') and tablename !~ '^(flyway|restore|credential)'",
                        row -> row.getString(1))) {
                  digests.put(
                      team.name + " " + table,
                      tx.one(
                          "select count(*) || coalesce(md5(string_agg(t::text, '' order by t::text)), '') from %s t"
                              .formatted(table),
                          row -> row.getString(1)));
                }
              });
    }
    return digests;
  }
}
