package org.countersign.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresTest {
  @TempDir Path closedFolder;
  private Home home;

  @BeforeEach
  void makeHome() throws IOException {
    Files.setPosixFilePermissions(closedFolder, PosixFilePermissions.fromString("rwx------"));
    home = new Home(closedFolder.resolve("the \"hôme\" of $USER's 100%"));
    try {
      PostgresInstallation.forHome(home);
    } catch (Refusal missing) {
      if ("1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
        throw missing;
      }
      abort(missing.getMessage());
    }
  }

  @AfterEach
  void stop() {
    EmbeddedPostgres.stop(home);
  }

  @Test
  void isDurableAndItsRolesHaveNoMoreThanTheyNeed() throws Exception {
    EmbeddedPostgres.start(home);

    assertThat(asOwner("show fsync")).isEqualTo("on");
    assertThat(asOwner("show synchronous_commit")).isEqualTo("on");
    assertThat(asOwner("show server_encoding")).isEqualTo("UTF8");
    assertThat(
            asOwner(
                """
                select string_agg(rolname, ',') from pg_roles
                where rolsuper or rolbypassrls or rolcreaterole or rolcreatedb or rolreplication
                """))
        .isEqualTo("postgres");
    assertThat(asOwner("create table made (n int)")).isEmpty();
    assertThat(asUser("select current_user")).isEqualTo("countersign_app");
    for (String statement :
        List.of("create table t (n int)", "create schema s", "create temporary table t (n int)")) {
      assertThatThrownBy(() -> asUser(statement)).hasMessageContaining("permission denied");
    }
  }

  @Test
  void letsNoOtherLocalUserIn() throws Exception {
    EmbeddedPostgres.start(home);
    String url = setting("url");
    ProcessHandle postmaster = EmbeddedPostgres.postmaster(home).orElseThrow();

    for (String role : List.of("postgres", "countersign_owner", "countersign_app")) {
      for (String password : List.of("", role)) {
        assertThatThrownBy(() -> query(url, role, password, "select 1"))
            .hasMessageMatching("(?s).*(password|pg_hba).*");
      }
    }
    assertThat(mode(home.root())).isEqualTo("rwx------");
    assertThat(mode(home.databaseSettings())).isEqualTo("rw-------");
    assertThat(mode(closedFolder)).isEqualTo("rwx------");
    assertThat(Processes.read(postmaster, "status")).contains("Uid:").doesNotContain("Uid:\t0\t");
    // Lines five and six name the unix socket's folder and the first address.
    assertThat(Files.readAllLines(EmbeddedPostgres.data(home).resolve("postmaster.pid")))
        .containsSequence("", "127.0.0.1");
    assertThat(Ports.listening(postmaster)).singleElement().asString().startsWith("0100007F:");
    for (ProcessHandle process : EmbeddedPostgres.processes(home)) {
      assertThat(Processes.read(process, "cmdline") + Processes.read(process, "environ"))
          .doesNotContain(setting("password"), setting("owner_password"));
    }
  }

  @Test
  void stopsDespiteAnOpenConnectionAndKeepsTheData() throws Exception {
    EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
    asOwner("create table kept as select 7 as n");
    List<ProcessHandle> processes = EmbeddedPostgres.processes(home);

    try (Connection open =
        DriverManager.getConnection(setting("url"), setting("user"), setting("password"))) {
      postgres.stop();
      assertThat(open.isValid(5)).isFalse();
    }

    assertThat(processes).isNotEmpty().noneMatch(ProcessIdentity::isRunning);
    assertThat(home.root().resolve("logs/postgres.0.log")).content().contains("is shut down");
    Files.delete(home.databaseSettings());
    EmbeddedPostgres.start(home);
    assertThat(asOwner("select n from kept")).isEqualTo("7");
  }

  @Test
  void recoversFromAKillAndSparesWhoeverGotTheProcessId() throws Exception {
    EmbeddedPostgres.start(home);
    asOwner("create table kept as select 7 as n");
    ProcessHandle postmaster = EmbeddedPostgres.postmaster(home).orElseThrow();
    postmaster.destroyForcibly();
    Processes.awaitEnd(List.of(postmaster), Duration.ofMinutes(1));
    Process bystander = new ProcessBuilder("sleep", "600").start();
    try {
      Path file = EmbeddedPostgres.data(home).resolve("postmaster.pid");
      Files.writeString(file, Files.readString(file).replaceFirst("\\d+", "" + bystander.pid()));

      EmbeddedPostgres.start(home);

      assertThat(asOwner("select n from kept")).isEqualTo("7");
      assertThat(bystander.isAlive()).isTrue();
    } finally {
      bystander.destroyForcibly();
    }
  }

  @Test
  void finishesASetUpThatWasCutShort() throws Exception {
    Path folder = Files.createDirectories(home.root().resolve("postgres"));
    Path draft = Files.createDirectories(folder.resolve("draft").resolve(HomeFiles.mark(folder)));
    Files.writeString(draft.resolve("PG_VERSION"), "14\n");

    EmbeddedPostgres.start(home);

    assertThat(asUser("select 1")).isEqualTo("1");
    assertThat(draft).doesNotExist();
  }

  @Test
  void aCopyOfARunningHomeIsAnotherHome() throws Exception {
    EmbeddedPostgres.start(home);
    Home copy = new Home(closedFolder.resolve("copy"));
    new ProcessBuilder("cp", "-r", home.root().toString(), copy.root().toString())
        .start()
        .waitFor();

    EmbeddedPostgres.start(copy).stop();

    assertThat(asUser("select 1")).isEqualTo("1");
  }

  @Test
  void namesTheVersionThatTheDataNeeds() throws Exception {
    Path data = Files.createDirectories(EmbeddedPostgres.data(home));
    Files.writeString(data.resolve("PG_VERSION"), "99\n");

    assertThatThrownBy(() -> EmbeddedPostgres.start(home))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("postgres-version"))
        .hasMessageContaining("Install PostgreSQL 99");
    assertThat(data.resolve("PG_VERSION")).hasContent("99");
  }

  @Test
  void takesOnlyTheInstallationThatTheVariableNames() {
    PostgresInstallation real = PostgresInstallation.forHome(home);

    assertThat(PostgresInstallation.forHome(home, named(real.bin()))).isEqualTo(real);
    assertThatThrownBy(() -> PostgresInstallation.forHome(home, named(closedFolder)))
        .hasMessageContaining("COUNTERSIGN_POSTGRES names " + closedFolder);
  }

  private static Map<String, String> named(Path folder) {
    return Map.of("COUNTERSIGN_POSTGRES", folder.toString());
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private String setting(String name) throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(Files.readString(home.databaseSettings())));
    return settings.getProperty(name);
  }

  private String asOwner(String sql) throws Exception {
    return query(setting("url"), setting("owner"), setting("owner_password"), sql);
  }

  private String asUser(String sql) throws Exception {
    return query(setting("url"), setting("user"), setting("password"), sql);
  }

  private static String query(String url, String role, String password, String sql)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, role, password);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      return rows.next() ? rows.getString(1) : "";
    }
  }
}
