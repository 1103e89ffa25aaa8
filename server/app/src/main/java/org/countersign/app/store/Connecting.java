package org.countersign.app.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.countersign.core.Refusal;
import org.postgresql.ds.PGSimpleDataSource;

/** Connections outside the pool, and plain words for one that fails. */
final class Connecting {
  private Connecting() {}

  static Connection asOwner(DatabaseSettings settings) throws SQLException {
    return owner(settings).getConnection();
  }

  static DataSource owner(DatabaseSettings settings) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(settings.url());
    source.setUser(settings.owner());
    source.setPassword(settings.ownerPassword());
    return source;
  }

  /** Whether the database did not answer, or is starting or full, so that waiting may help. */
  static boolean mayPass(SQLException failure) {
    return Objects.requireNonNullElse(failure.getSQLState(), "").matches("08001|08006|57P03|53300");
  }

  static Refusal refusal(DatabaseSettings settings, Throwable failure) {
    return Refusal.unavailable(
        "database-unreachable",
        "The database at %s cannot be opened: %s"
            .formatted(
                settings.place(), String.valueOf(failure.getMessage()).replaceFirst("\\.?$", ".")),
        "Check its address, the role and its password.",
        failure);
  }
}
