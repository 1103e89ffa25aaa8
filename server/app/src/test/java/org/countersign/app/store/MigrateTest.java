package org.countersign.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrateTest {
  private static final DatabaseSettings REAL = DatabaseSettings.of(TestDatabase.home());

  private final ByteArrayOutputStream said = new ByteArrayOutputStream();

  @Test
  void aServerWithoutTheOwnerServesOnlyTheSchemaOfItsOwnRelease(@TempDir Path folder)
      throws Exception {
    Home home = new Home(folder);
    EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
    try {
      DatabaseSettings all = DatabaseSettings.of(home);
      Map<String, String> environment = environment(all);
      environment.remove(DatabaseSettings.OWNER);
      DatabaseSettings server = DatabaseSettings.of(home, environment);
      assertRefused("schema-older", server, home);
      Migrations.of(all).target("14").load().migrate();
      asOwner(all, "grant select on countersign.flyway_schema_history to " + all.user());
      assertRefused("schema-older", server, home);
      asOwner(all, "revoke select on countersign.flyway_schema_history from " + all.user());

      assertThat(migrate(environment(all), Duration.ZERO)).as("%s", said).isZero();
      try (Database database = new Database(server, home)) {
        assertThat(database.organisations()).isEmpty();
      }

      asOwner(
          all,
          "insert into countersign.flyway_schema_history values (999, '999', 'later', 'SQL', 'V999__later.sql', 0, 'x', now(), 0, true)");
      assertRefused("schema-newer", server, home);
      assertThat(migrate(environment(all), Duration.ZERO)).isEqualTo(3);
      assertThat(said.toString(UTF_8)).contains("migrated by a later release");
    } finally {
      postgres.stop();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "URL, '', 2, COUNTERSIGN_DATABASE_URL is missing",
    "URL, postgres://u:hunter2@localhost/db, 2, Write jdbc:postgresql://",
    "OWNER_PASSWORD, '', 2, COUNTERSIGN_DATABASE_OWNER_PASSWORD is missing",
    "OWNER_PASSWORD, hunter2, 3, password authentication failed",
    "USER, nobody, 2, has no role nobody",
    "USER, countersign_owner, 2, owns the tables",
    "GATEWAY_USER, postgres, 2, bypasses row-level security",
    "GATEWAY_USER, countersign_app, 2, the same database role",
  })
  @Timeout(30)
  void aWrongSettingIsNamedAtOnce(String name, String value, int status, String words) {
    Map<String, String> environment = environment(REAL);
    environment.put("COUNTERSIGN_DATABASE_" + name, value);
    assertThat(migrate(environment, Duration.ofMinutes(1))).isEqualTo(status);
    assertThat(said.toString(UTF_8)).contains(words).doesNotContain("hunter2", "Waiting", "\tat ");
  }

  @Test
  void itWaitsForADatabaseThatDoesNotAnswer() throws IOException {
    Map<String, String> environment = environment(REAL);
    try (Socket neverListens = new Socket()) {
      neverListens.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
      environment.put(
          DatabaseSettings.URL,
          "jdbc:postgresql://127.0.0.1:%d/db?password=hunter2"
              .formatted(neverListens.getLocalPort()));
      assertThat(migrate(environment, Duration.ofMillis(900))).isEqualTo(3);
    }
    assertThat(said.toString(UTF_8))
        .contains("Waiting for the database", "cannot be opened")
        .doesNotContain("hunter2");
  }

  @Test
  void aPlainDatabaseIsAlsoKeptToAConfinedRole() {
    try (Database database = Database.plain(REAL, TestDatabase.home())) {
      UUID organisation = TestDatabase.newOrganisation();
      assertThat(
              database.<Long>call(
                  organisation,
                  tx -> tx.one("select count(*) from organisation", row -> row.getLong(1))))
          .isOne();
    }
    DatabaseSettings owner =
        new DatabaseSettings(REAL.url(), null, null, REAL.owner(), REAL.ownerPassword());
    assertThatThrownBy(() -> Database.plain(owner, TestDatabase.home()))
        .hasMessageContaining("owns the tables");
  }

  private int migrate(Map<String, String> environment, Duration patience) {
    return Migrate.run(environment, patience, new PrintStream(said, true, UTF_8));
  }

  private static void assertRefused(String code, DatabaseSettings settings, Home home) {
    assertThatThrownBy(() -> new Database(settings, home))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
  }

  private static void asOwner(DatabaseSettings settings, String sql) throws SQLException {
    try (Connection connection = Connecting.asOwner(settings)) {
      connection.createStatement().execute(sql);
    }
  }

  private static Map<String, String> environment(DatabaseSettings settings) {
    return new HashMap<>(
        Map.of(
            DatabaseSettings.URL, settings.url(),
            DatabaseSettings.OWNER, settings.owner(),
            DatabaseSettings.OWNER_PASSWORD, settings.ownerPassword(),
            DatabaseSettings.USER, settings.user(),
            DatabaseSettings.PASSWORD, settings.password()));
  }
}
