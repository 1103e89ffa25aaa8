package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.notify.MailServers;
import org.countersign.app.notify.Webhooks;
import org.countersign.app.people.Caller;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.store.Database;
import org.countersign.app.store.Dump;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Secrets;
import org.countersign.core.Home;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.backup.ArchiveReader;
import org.countersign.core.backup.ArchiveWriter;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.BackupList;
import org.countersign.core.backup.Contents;
import org.countersign.core.backup.MasterKeys;
import org.countersign.core.doctor.Check;
import org.countersign.core.ledger.Chains;
import org.countersign.core.notify.MailServer.MailServerForm;
import org.countersign.core.notify.Webhook.WebhookForm;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On an installation of its own, since the shared one holds the rows of all other tests. */
class BackupsTest {
  private static final Home HOME = TestDatabase.start();

  @TempDir static Path remotes;
  private static Services.Own server;
  private static TestTeam team;
  private static Backups backups;

  @TempDir Path folder;
  private Path shelf;
  private Path mirror;

  @BeforeAll
  static void start() {
    server = Services.replacing(Map.of(Home.class, () -> HOME));
    team = new TestTeam(remotes, "core", get(FirstPerson.class).ensure());
    team.apply();
    backups = get(Backups.class);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void places() throws IOException {
    shelf = folder.resolve("shelf");
    mirror = Files.createDirectory(folder.resolve("mirror"));
    configure("");
  }

  @Test
  void aNewTableIsInTheBackupWithEveryOrganisationsRowsAndAHidingPolicyIsRefused()
      throws IOException {
    UUID other = TestDatabase.newOrganisation(get(Database.class));
    team.asOwner(
        "create table later (organisation_id uuid, word text); call keep_tenants_apart('later', 'select')");
    try {
      team.asOwner("insert into later (word) values ('quince')");
      TestDatabase.asOwner(HOME, other, "insert into later (word) values ('medlar')");
      Path file = file(shelf, backups.create(team.first));

      assertThat(parts(file).get("tables/countersign.later"))
          .contains("quince", "medlar")
          .hasLineCount(3);
      assertThat(parts(file).keySet())
          .anyMatch(name -> name.startsWith("home/keys/signing/"))
          .noneMatch(name -> name.contains("backup.key"));
      team.asOwner("create policy shy on later as restrictive for select using (word <> 'medlar')");
      refuses("backup-incomplete", () -> backups.create(team.first));
      assertThat(shelf.toFile().list()).hasSize(2);
    } finally {
      team.asOwner("drop table later");
    }
  }

  @Test
  void rowsThatAreWrittenDuringABackupAreNotInIt() throws Exception {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    AgeIdentity key = AgeIdentity.generate();
    try (Connection connection = get(Database.class).connections().getConnection()) {
      Dump dump = new Dump(connection);
      team.submit("Paths: docs/**\nObjective: Plant a damson.");
      ArchiveWriter archive =
          new ArchiveWriter(
              file,
              List.of(key.recipient()),
              new Contents(
                  Contents.FORMAT,
                  "20260101-000000-abcd",
                  Instant.EPOCH,
                  dump.schema(),
                  List.of()));
      dump.writeTo(archive);
      archive.finish();
    }
    assertThat(
            parts(Files.write(folder.resolve("early"), file.toByteArray()), List.of(key))
                .get("tables/countersign.task"))
        .hasLineCount(1);
    assertThat(parts(file(shelf, backups.create(team.first))).get("tables/countersign.task"))
        .hasLineCount(2);
  }

  @Test
  void damageIsFoundAMirrorIsMendedAndPruningKeepsTheNewestAndAnIntactOne() throws IOException {
    Backup oldest = backups.create(team.first);
    Backup middle = backups.create(team.first);
    Backup newest = backups.create(team.first);
    assertThat(backups.verify(team.first, null).copies())
        .hasSize(6)
        .allMatch(BackupChecks.Copy::opened);
    assertThat(doctor()).isEqualTo(Check.Outcome.PASS);

    damage(file(mirror, middle));
    assertThat(backups.verify(team.first, middle.id()).valid()).isFalse();
    backups.mirror(team.first);
    assertThat(backups.verify(team.first, middle.id()).valid()).isTrue();

    damage(file(shelf, newest));
    assertThat(doctor()).isEqualTo(Check.Outcome.FAIL);
    refuses("keep-invalid", () -> backups.prune(team.first, 0, false));
    assertThat(backups.prune(team.first, 1, true)).containsExactly(oldest);
    assertThat(backups.prune(team.first, 1, false)).containsExactly(oldest);
    assertThat(listed()).containsExactly(newest, middle);
    assertThat(file(mirror, oldest)).doesNotExist();
    assertThat(kinds(team)).endsWith("backup-created", "backup-removed");
  }

  @Test
  void aScheduleMakesUpForMissedTimesOnceAndPrunes() throws IOException {
    assertThat(doctor()).isEqualTo(Check.Outcome.WARN);
    backups.takeIfDue();
    assertThat(listed()).isEmpty();

    configure("schedule=@yearly\nkeep=1");
    Backup old =
        Vault.of(HOME, Map.of())
            .create(
                get(Database.class).connections(),
                List.of(),
                Backup.Cause.MIGRATION,
                Instant.EPOCH);
    assertThat(doctor()).isEqualTo(Check.Outcome.WARN);
    int before = kinds(team).size();
    backups.recordMigration();
    backups.recordMigration();
    assertThat(kinds(team)).hasSize(before + 1);
    backups.takeIfDue();
    backups.takeIfDue();

    assertThat(listed())
        .doesNotContain(old)
        .extracting(Backup::cause)
        .containsExactly(Backup.Cause.SCHEDULE);
    assertThat(kinds(team)).hasSize(before + 3);
  }

  @Test
  void withANamedRecipientOnlyThatKeyOpensIt() throws IOException {
    AgeIdentity offline = AgeIdentity.generate();
    configure("recipient=" + offline.recipient());
    Path file = file(shelf, backups.create(team.first));

    assertThat(backups.verify(team.first, null).copies())
        .allMatch(copy -> copy.problem() == null && !copy.opened());
    refuses("backup-key-wrong", () -> parts(file, List.of(AgeIdentity.generate())));
    assertThat(parts(file, List.of(AgeIdentity.generate(), offline)))
        .containsKey("tables/countersign.team");
  }

  @Test
  void onlyTheOperatorMay() {
    Caller other = Services.newPerson(team.first.organisation(), false);
    refuses("role-missing", () -> backups.list(other));
    refuses("role-missing", () -> backups.create(other));
    refuses("role-missing", () -> backups.begin(other));
    refuses("role-missing", () -> backups.verify(other, null));
    refuses("role-missing", () -> backups.mirror(other));
    refuses("role-missing", () -> backups.prune(other, 1, false));
    refuses("role-missing", () -> get(Restores.class).accept(other, "core"));
    refuses("role-missing", () -> get(KeyRotations.class).rotate(other));
  }

  @Test
  void afterARotationSecretsAndTeamKeysOpenWithoutTheOldKeys() throws IOException {
    get(SecretChanges.class).set(team.first, "core", "MAIN_KEY", "plum-cake-1234");
    get(Webhooks.class)
        .add(team.first, new WebhookForm("chat", "https://chat.example.org/hook", null));
    get(MailServers.class)
        .set(
            team.first,
            new MailServerForm("mail.example.org:587", null, "bots@example.org", null, null));
    List<MasterKeys.MasterKey> retired =
        get(KeyRotations.class).rotate(team.first).keys().stream()
            .filter(key -> !key.current())
            .toList();

    assertThat(retired)
        .filteredOn(key -> !key.neededBy().isEmpty())
        .extracting(MasterKeys.MasterKey::purpose)
        .containsExactly("sign-in");
    assertThat(retired)
        .extracting(MasterKeys.MasterKey::purpose)
        .contains("git", "signing", "notification");
    for (MasterKeys.MasterKey key : retired) {
      if (key.neededBy().isEmpty()) {
        Files.delete(HOME.wrappingKeys().resolve(key.purpose()).resolve(key.id()));
      }
    }
    get(Database.class)
        .run(
            team.first.organisation(),
            tx -> {
              TeamId id = Access.team(tx, team.first, "core");
              assertThat(get(Secrets.class).mask(tx, id).in("plum-cake-1234"))
                  .doesNotContain("plum");
              assertThat(get(TeamKeys.class).ledgerKey(tx, id).verifierKey())
                  .isEqualTo(get(Ledger.class).currentKey(tx, id));
            });
    assertThat(kinds(team)).endsWith("wrapping-keys-rotated");
  }

  static List<String> kinds(TestTeam team) {
    return get(Database.class)
        .call(
            team.first.organisation(),
            tx ->
                get(Ledger.class)
                    .chain(tx, Access.team(tx, team.first, team.name), Chains.ORGANISATION)
                    .stream()
                    .map(RecordedEntry::kind)
                    .toList());
  }

  private void configure(String more) throws IOException {
    Files.writeString(
        HOME.backupSettings(), "folder=%s\nmirror=%s\n%s".formatted(shelf, mirror, more));
  }

  private static List<Backup> listed() {
    return backups.list(team.first).backups().stream().map(BackupList.Kept::backup).toList();
  }

  private static Check.Outcome doctor() {
    return get(LastBackup.class).run(team.first).getFirst().outcome();
  }

  private static Path file(Path place, Backup backup) {
    return place.resolve(Backup.fileName(backup.id()));
  }

  private static void damage(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
  }

  private static Map<String, String> parts(Path file) throws IOException {
    return parts(file, Vault.of(HOME, Map.of()).keys());
  }

  private static Map<String, String> parts(Path file, List<AgeIdentity> keys) throws IOException {
    Map<String, String> parts = new HashMap<>();
    ArchiveReader.read(
        () -> Files.newInputStream(file),
        keys,
        _ -> {},
        (name, part) -> parts.put(name, new String(part.readAllBytes(), UTF_8)));
    return parts;
  }
}
