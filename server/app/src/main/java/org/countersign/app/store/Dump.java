package org.countersign.app.store;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Refusal;
import org.countersign.core.backup.ArchiveWriter;
import org.postgresql.PGConnection;

/** Every row of every organisation as of one moment. It holds up nobody who writes. */
public final class Dump {
  private static final String SCHEMA =
      "select max(version::int) from countersign.flyway_schema_history where success";

  private final Connection connection;
  private final Tx tx;
  private final int schema;

  /** Fixes the moment. The connection is the server's or the owner's, and the caller closes it. */
  public Dump(Connection connection) throws SQLException {
    this.connection = connection;
    connection.setAutoCommit(false);
    tx = Tx.bare(connection);
    tx.update("set transaction isolation level repeatable read");
    tx.update("set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0");
    schema = tx.one(SCHEMA, row -> row.getInt(1));
  }

  /** The number of the last migration. */
  public int schema() {
    return schema;
  }

  public void writeTo(ArchiveWriter archive) throws IOException, SQLException {
    List<UUID> organisations = organisations();
    for (Table table : Table.all(tx)) {
      if (table.hidesMore()) {
        throw Refusal.unavailable(
            "backup-incomplete",
            "A policy of the table %s could hide rows from the backup.".formatted(table.name()),
            "Find out who changed the database, and put its policies back.");
      }
      archive.add(table.part(), out -> write(table, organisations, out));
    }
    connection.rollback();
    // To an older snapshot, a table that a migration has rewritten looks empty.
    if (tx.one(SCHEMA, row -> row.getInt(1)) != schema) {
      throw Refusal.unavailable(
          "backup-incomplete", "The database was migrated during the backup.", "Try again.");
    }
  }

  private void write(Table table, List<UUID> organisations, OutputStream out) throws IOException {
    out.write(table.heading());
    String rows = "select %s from %s".formatted(table.columns(), table.name());
    if (!table.byTenant()) {
      copy(rows, out);
      return;
    }
    for (UUID organisation : organisations) {
      tx.enter(organisation);
      copy(rows + " where organisation_id = '%s'".formatted(organisation), out);
    }
  }

  private void copy(String query, OutputStream out) throws IOException {
    try {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut("copy (%s) to stdout".formatted(query), out);
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private List<UUID> organisations() throws SQLException {
    Tx.Row<UUID> id = row -> row.getObject(1, UUID.class);
    if (tx.one("select to_regclass('directory.tenant') is not null", row -> row.getBoolean(1))) {
      return tx.list("select organisation_id from directory.tenant", id);
    }
    // An earlier schema has no such list. Only its owner backs it up, and may lift the policy.
    Savepoint before = connection.setSavepoint();
    tx.update("alter table countersign.organisation no force row level security");
    List<UUID> all = tx.list("select organisation_id from countersign.organisation", id);
    connection.rollback(before);
    return all;
  }
}
