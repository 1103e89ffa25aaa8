package org.countersign.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.countersign.core.Refusal;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationInfoService;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Brings the schema up to date, as the owner, or finds out whether somebody else has. */
final class Migrations {
  static final String SCHEMA = "countersign";
  private static final String HISTORY = "flyway_schema_history";

  private Migrations() {}

  /**
   * Returns the number of migrations that were applied.
   *
   * @param backUp given the owner's connections, before a database that holds anything is changed
   */
  static int run(DatabaseSettings settings, Consumer<DataSource> backUp) {
    DataSource asOwner = Connecting.owner(settings);
    requireNoRestore(asOwner);
    try (Connection connection = asOwner.getConnection()) {
      // Of several replicas, one backs up and migrates, and the others then find nothing to do.
      Tx.bare(connection)
          .one("select pg_advisory_lock(hashtextextended('migration', 0))", _ -> true);
      MigrationInfoService history = of(settings).load().info();
      refuseNewer(history);
      MigrationInfo current = history.current();
      if (current != null && current.getVersion() != null && history.pending().length > 0) {
        backUp.accept(asOwner);
      }
      return apply(settings);
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  static int apply(DatabaseSettings settings) {
    Flyway flyway = of(settings).load();
    refuseNewer(flyway.info());
    int applied = flyway.migrate().migrationsExecuted;
    // So that a server without the owner's password can tell the schema's release. Replicas that
    // have the password may get here together, and PostgreSQL fails the second of two such grants.
    execute(
        settings,
        "select pg_advisory_xact_lock(hashtextextended('grants', 0)); grant select on %s.%s to %s"
            .formatted(SCHEMA, HISTORY, quoted(settings.user())));
    return applied;
  }

  static void admitGateway(DatabaseSettings settings, String role) {
    try (InputStream script = Migrations.class.getResourceAsStream("/db/gateway-role.sql")) {
      String sql = new String(Objects.requireNonNull(script).readAllBytes(), UTF_8);
      execute(settings, sql.replace("${gateway_role}", quoted(role)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Refuses a schema of any release but this one. */
  static void requireCurrent(DataSource asUser) {
    requireNoRestore(asUser);
    if (!showsHistory(asUser)) {
      throw older();
    }
    MigrationInfoService history = configuration().dataSource(asUser).load().info();
    refuseNewer(history);
    if (history.pending().length > 0) {
      throw older();
    }
  }

  static FluentConfiguration of(DatabaseSettings settings) {
    return configuration()
        .dataSource(settings.url(), settings.owner(), settings.ownerPassword())
        .placeholders(Map.of("app_role", quoted(settings.user())));
  }

  private static FluentConfiguration configuration() {
    return Flyway.configure(Migrations.class.getClassLoader())
        .schemas(SCHEMA)
        .failOnMissingLocations(true)
        // Flyway would otherwise let this release loose on the database of a later one.
        .ignoreMigrationPatterns(new String[0]);
  }

  private static boolean showsHistory(DataSource asUser) {
    String sql =
        """
        select from pg_class c join pg_namespace n on n.oid = c.relnamespace
        where n.nspname = '%s' and c.relname = '%s' and has_table_privilege(c.oid, 'select')
        """
            .formatted(SCHEMA, HISTORY);
    try (Connection connection = asUser.getConnection();
        Statement statement = connection.createStatement()) {
      return statement.executeQuery(sql).next();
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private static void requireNoRestore(DataSource source) {
    try (Connection connection = source.getConnection()) {
      if (Tx.bare(connection)
          .first("select from pg_namespace where nspname = ?", _ -> true, Load.MARK)
          .isPresent()) {
        throw Refusal.unavailable(
            "restore-unfinished",
            "A restore into this database has not finished.",
            "Run `countersign backup restore` again.");
      }
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private static void refuseNewer(MigrationInfoService history) {
    if (Arrays.stream(history.all())
        .anyMatch(step -> step.getState() == MigrationState.FUTURE_SUCCESS)) {
      throw Refusal.unavailable(
          "schema-newer",
          "The database was migrated by a later release than this one.",
          "Run that release, or restore the database from before the upgrade.");
    }
  }

  private static Refusal older() {
    return Refusal.unavailable(
        "schema-older",
        "The database has not been migrated to this release for this role.",
        "Run the migration as the database's owner first.");
  }

  /** The statements of one call are one transaction. */
  private static void execute(DatabaseSettings settings, String sql) {
    try (Connection connection = Connecting.asOwner(settings);
        Statement statement = connection.createStatement()) {
      connection.setSchema(SCHEMA);
      statement.execute(sql);
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private static String quoted(String role) {
    return '"' + role.replace("\"", "\"\"") + '"';
  }
}
