package org.countersign.app.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.countersign.app.store.Database;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.Load;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.backup.ArchiveReader;
import org.countersign.core.backup.ArchiveWriter;
import org.countersign.core.backup.Contents;
import org.countersign.core.backup.RestoreOrder;
import org.countersign.core.backup.Restored;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** On the rows of the first release, and restored as into a database that somebody else runs. */
class BeforeMigrationTest {
  private static final String FIXTURE = "/org/countersign/app/store/release-d1bd00d";

  @TempDir Path folder;

  @Test
  void anUpgradeTakesABackupWhichRestoresAndIsThenMigrated() throws Exception {
    Path fixture = Path.of(getClass().getResource(FIXTURE).toURI());
    TestTeam.run(folder, "cp", "-r", fixture.resolve("home").toString(), ".");
    Home home = new Home(folder.resolve("home"));
    EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
    DatabaseSettings settings = DatabaseSettings.of(home);
    try (Connection owner =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        Statement sql = owner.createStatement()) {
      Flyway.configure()
          .dataSource(settings.url(), settings.owner(), settings.ownerPassword())
          .schemas("countersign")
          .placeholders(Map.of("app_role", settings.user()))
          .target("4")
          .load()
          .migrate();
      sql.execute(Files.readString(fixture.resolve("rows.sql")));
      // With this, a file that is cut short fails only after its tables are in.
      Files.write(home.root().resolve("authority.der"), noise());
      Path blocked = Files.createFile(home.root().resolve("backups"));
      refuses("backup-failed", () -> new Database(home));
      Files.delete(blocked);
      new Database(home).close();

      Shelf shelf = Vault.of(home, Map.of()).shelf();
      assertThat(shelf.labels()).extracting(label -> label.backup().schema()).containsExactly(4);
      Path file = shelf.file(shelf.labels().getFirst().backup().id());
      byte[] whole = Files.readAllBytes(file);
      Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(whole, whole.length - 1));
      refuses("database-not-empty", () -> restore(file, home, settings));

      sql.execute("drop schema countersign, directory cascade");
      try (Load load = new Load(settings)) {
        refuses("backup-newer", () -> load.begin(9999));
      }
      refuses("backup-damaged", () -> restore(cut, home, settings));
      refuses("restore-unfinished", () -> new Database(home));
      Restored restored = restore(file, home, settings);

      assertThat(restored.gaps()).extracting(Restored.Gap::team).containsExactly("released");
      assertThat(folder.resolve("new").toFile().list())
          .containsExactlyInAnyOrder("keys", "authority.der");
      try (Database database = Database.plain(settings, home)) {
        UUID organisation = database.inDirectory(Gaps::tenants).getFirst();
        assertThat(
                database.<Integer>call(
                    organisation, tx -> tx.one("select count(*) from task", row -> row.getInt(1))))
            .isEqualTo(4);
        assertThat(
                database.<Integer>inDirectory(
                    tx -> tx.one("select count(*) from task", row -> row.getInt(1))))
            .isZero();
      }
    } finally {
      postgres.stop();
    }
  }

  @Test
  void withoutAPlaceTheMigrationGoesOnAndSaysSo() throws IOException {
    List<String> said = new ArrayList<>();
    BeforeMigration.ofJob(Map.of(), new PGSimpleDataSource(), said::add);
    assertThat(said).singleElement().asString().contains("No backup is taken");

    Home replica = new Home(folder);
    Files.createFile(
        Files.createDirectory(replica.wrappingKeys()).resolve("git.0001-" + "0".repeat(16)));
    refuses("backup-no-place", () -> Vault.of(replica, Map.of()).shelf());
    Map<String, String> environment =
        Map.of("COUNTERSIGN_BACKUP_FOLDER", folder + "/b", Home.VARIABLE, folder.toString());
    refuses(
        "bad-backup-setting",
        () -> BeforeMigration.ofJob(environment, new PGSimpleDataSource(), said::add));
  }

  @Test
  void noPartIsWrittenOutsideItsPlace() throws IOException {
    Home home = new Home(folder.resolve("home"));
    for (String part :
        List.of("home/../out", "home/keys/../token", "home/" + folder.resolve("out"))) {
      assertThat(HomeParts.take(home, part, InputStream.nullInputStream())).isFalse();
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      TarArchiveEntry link = new TarArchiveEntry("link", TarConstants.LF_SYMLINK);
      link.setLinkName("../..");
      for (TarArchiveEntry entry : List.of(link, new TarArchiveEntry("link/out"))) {
        tar.putArchiveEntry(entry);
        tar.closeArchiveEntry();
      }
    }
    refuses(
        "backup-misfit",
        () -> KeptTree.read(new ByteArrayInputStream(bytes.toByteArray()), home.storage()));
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void noFileOfABotOrOfAnotherUserStopsABackupOrItsRestore() throws IOException {
    Home home = new Home(folder.resolve("home"));
    TestTeam.run(
        Files.createDirectories(home.storage()),
        "bash",
        "-ec",
        """
        echo kept > note
        touch $'\\xfe' $'\\xff' ../stray
        ln -s "$(printf '\\xff%.0s' {1..2000})" link
        mkdir lost+found
        chmod 0 ../stray lost+found
        deep=$(printf '%0100d/' {1..39})
        mkdir -p "${deep:0:4000-${#PWD}}"
        """);
    AgeIdentity key = AgeIdentity.generate();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ArchiveWriter archive =
        new ArchiveWriter(
            file,
            List.of(key.recipient()),
            new Contents(Contents.FORMAT, "20260101-000000-abcd", Instant.EPOCH, 1, List.of()));
    HomeParts.write(home, archive);
    archive.finish();

    Home fresh = new Home(folder.resolve("n".repeat(200)));
    ArchiveReader.read(
        () -> new ByteArrayInputStream(file.toByteArray()),
        List.of(key),
        _ -> {},
        (name, part) -> assertThat(HomeParts.take(fresh, name, part)).isTrue());

    assertThat(fresh.storage().resolve("note")).hasContent("kept");
  }

  private static byte[] noise() {
    byte[] bytes = new byte[1 << 19];
    new Random(1).nextBytes(bytes);
    return bytes;
  }

  private Restored restore(Path file, Home home, DatabaseSettings to) {
    String fresh = folder.resolve("new").toString();
    return Restore.run(
        new RestoreOrder(file.toString(), home.backupKey().toString(), fresh, fresh, List.of()),
        Map.of(
            "COUNTERSIGN_DATABASE_URL", to.url(),
            "COUNTERSIGN_DATABASE_OWNER", to.owner(),
            "COUNTERSIGN_DATABASE_OWNER_PASSWORD", to.ownerPassword(),
            "COUNTERSIGN_DATABASE_USER", to.user()));
  }
}
