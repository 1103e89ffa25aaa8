package org.countersign.app.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.UUID;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;

/** One real PostgreSQL for all tests of this JVM. Each test keeps to an organisation of its own. */
public final class TestDatabase {
  private static final Home HOME = start();
  private static final Database DATABASE = new Database(HOME);

  private TestDatabase() {}

  public static Home home() {
    return HOME;
  }

  public static Database database() {
    return DATABASE;
  }

  public static UUID newOrganisation() {
    return newOrganisation(DATABASE);
  }

  public static UUID newOrganisation(Database database) {
    UUID id = UUID.randomUUID();
    database.run(
        id, tx -> tx.update("insert into organisation (name, created_at) values ('test', now())"));
    return id;
  }

  /** A bare team row, in a new organisation. */
  public static TeamId newTeam() {
    TeamId id = new TeamId(newOrganisation(), UUID.randomUUID());
    DATABASE.run(
        id.organisation(),
        tx ->
            tx.update(
                "insert into team (id, name, definition, policy, tasks_submitted, created_at) values (?, 'test', '', '{}', 0, now())",
                id.team()));
    return id;
  }

  /** Runs a statement as the owner of the tables, as someone who tampers with them would. */
  public static int asOwner(UUID organisation, String sql, Object... parameters) {
    return asOwner(HOME, organisation, sql, parameters);
  }

  public static int asOwner(Home home, UUID organisation, String sql, Object... parameters) {
    DatabaseSettings settings = DatabaseSettings.of(home);
    try (Connection connection =
        DriverManager.getConnection(settings.url(), settings.owner(), settings.ownerPassword())) {
      connection.setSchema(Migrations.SCHEMA);
      connection.setAutoCommit(false);
      Tx tx = new Tx(connection, () -> null, (_, _) -> false);
      tx.enter(organisation);
      int changed = tx.update(sql, parameters);
      tx.commit();
      return changed;
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  /** Another PostgreSQL, for a test that cannot share one. It ends with the JVM. */
  public static Home start() {
    try {
      Home home = new Home(Files.createTempDirectory("countersign test "));
      EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> {
                postgres.stop();
                delete(home.root());
              }));
      return home;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void delete(Path folder) {
    try (var paths = Files.walk(folder)) {
      paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
