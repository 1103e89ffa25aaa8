package org.countersign.app.store;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.countersign.app.backup.BeforeMigration;
import org.countersign.core.Refusal;
import org.flywaydb.core.api.FlywayException;

/** The migration as a program of its own, so that no server needs the owner's password. */
public final class Migrate {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private Migrate() {}

  public static void main(String[] arguments) {
    System.exit(run(System.getenv(), PATIENCE, System.out));
  }

  /** Returns the exit status. */
  static int run(Map<String, String> environment, Duration patience, PrintStream out) {
    try {
      int applied = migrate(environment, patience, out);
      out.println("The database is up to date. Migrations applied: " + applied);
      return 0;
    } catch (Refusal refusal) {
      out.println(refusal.getMessage());
      return refusal.kind().exitStatus();
    } catch (FlywayException | StoreException | SQLException e) {
      out.println("The migration failed: " + e.getMessage());
      return Refusal.Kind.UNAVAILABLE.exitStatus();
    }
  }

  private static int migrate(Map<String, String> environment, Duration patience, PrintStream out)
      throws SQLException {
    DatabaseSettings settings = DatabaseSettings.ofOwner(environment);
    Optional<String> gateway = DatabaseSettings.given(environment, DatabaseSettings.GATEWAY_USER);
    if (gateway.filter(settings.user()::equals).isPresent()) {
      throw Refusal.badInput(
          "bad-database-setting",
          "The gateway and the server have the same database role.",
          "Give each its own role.");
    }
    try (Connection connection = await(settings, patience, out)) {
      // The grants are made once, so a wrong role must be caught before the first of them.
      requireConfined(connection, settings.user());
      if (gateway.isPresent()) {
        requireConfined(connection, gateway.get());
      }
    }
    int applied =
        Migrations.run(
            settings, asOwner -> BeforeMigration.ofJob(environment, asOwner, out::println));
    gateway.ifPresent(role -> Migrations.admitGateway(settings, role));
    return applied;
  }

  private static Connection await(DatabaseSettings settings, Duration patience, PrintStream out) {
    long deadline = System.nanoTime() + patience.toNanos();
    for (boolean first = true; ; first = false) {
      try {
        return Connecting.asOwner(settings);
      } catch (SQLException e) {
        if (!Connecting.mayPass(e) || System.nanoTime() - deadline > 0) {
          throw Connecting.refusal(settings, e);
        }
        if (first) {
          out.println("Waiting for the database: " + e.getMessage());
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  private static void requireConfined(Connection asOwner, String role) throws SQLException {
    String sql =
        """
        select rolsuper or rolbypassrls or pg_has_role(oid, current_user, 'member')
        from pg_roles where rolname = ?
        """;
    try (PreparedStatement statement = asOwner.prepareStatement(sql)) {
      statement.setString(1, role);
      ResultSet found = statement.executeQuery();
      if (!found.next()) {
        throw Refusal.badInput(
            "bad-database-setting",
            "The database has no role %s.".formatted(role),
            "Create it as docs/kubernetes.md describes.");
      }
      if (found.getBoolean(1)) {
        throw Database.unconfined(role);
      }
    }
  }
}
