package org.countersign.app.store;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.postgresql.PGConnection;

/**
 * Fills an empty database from a backup, as its owner. Until {@link #finish} has returned the
 * database is marked, so that no server starts on it and the next restore begins again.
 */
public final class Load implements AutoCloseable {
  /** An empty schema, which no migration knows of. */
  static final String MARK = "countersign_restoring";

  private final DatabaseSettings settings;
  private final Connection connection;
  private final Tx tx;
  private final Map<String, Table> awaited = new HashMap<>();
  private final List<String> afterwards = new ArrayList<>();

  public Load(DatabaseSettings settings) throws SQLException {
    this.settings = settings;
    try {
      connection = Connecting.asOwner(settings);
    } catch (SQLException e) {
      throw Connecting.refusal(settings, e);
    }
    tx = Tx.bare(connection);
  }

  /** Makes the tables as they were at the backup, and opens them to its rows. */
  public void begin(int schema) {
    if (Arrays.stream(Migrations.of(settings).load().info().all())
        .noneMatch(step ->
            step.getVersion() != null
                && step.getVersion().getVersion().equals(Integer.toString(schema)))) {
      throw Refusal.refused(
          "backup-newer",
          "The backup was made by a later release than this one.",
          "Use the release that wrote it, or a later one.");
    }
    boolean alone =
        tx.one(
            "select pg_try_advisory_lock(hashtextextended(?, 0))", row -> row.getBoolean(1), MARK);
    if (!alone || (has(Migrations.SCHEMA) && !has(MARK))) {
      throw Refusal.refused(
          "database-not-empty",
          "The database at %s is in use, and a restore overwrites none."
              .formatted(settings.place()),
          "Make a new database, and restore into that.");
    }
    tx.update(
        "create schema if not exists %s; drop schema if exists countersign, directory cascade"
            .formatted(MARK));
    Migrations.of(settings).target(Integer.toString(schema)).load().migrate();
    try {
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw new StoreException(e);
    }
    tx.update("set statement_timeout = 0; set idle_in_transaction_session_timeout = 0");
    lift(
        """
        select format('alter table %s drop constraint %I', c.oid::regclass, k.conname),
               format('alter table %s add constraint %I %s', c.oid::regclass, k.conname, pg_get_constraintdef(k.oid))
        from pg_constraint k join pg_class c on c.oid = k.conrelid where k.contype = 'f' and
        """);
    // A trigger would count again what the rows already hold.
    lift(
        """
        select format('alter table %s disable trigger user', c.oid::regclass),
               format('alter table %s enable trigger user', c.oid::regclass)
        from pg_class c where c.relhastriggers and
        """);
    lift(
        """
        select format('alter table %s no force row level security', c.oid::regclass),
               format('alter table %s force row level security', c.oid::regclass)
        from pg_class c where c.relforcerowsecurity and
        """);
    Table.all(tx).forEach(table -> awaited.put(table.part(), table));
  }

  /** Returns whether the part is a table that was still to come. */
  public boolean take(String part, InputStream rows) throws IOException {
    Table table = awaited.remove(part);
    if (table == null) {
      return false;
    }
    if (!Arrays.equals(table.heading(), rows.readNBytes(table.heading().length))) {
      throw misfit(part);
    }
    try {
      tx.update("delete from " + table.name());
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("copy %s (%s) from stdin".formatted(table.name(), table.columns()), rows);
    } catch (SQLException e) {
      throw new StoreException(e);
    }
    return true;
  }

  /**
   * Checks the rows' references, migrates them to this release, and commits the last work with the
   * mark's end.
   */
  public <T> T finish(Function<Tx, T> last) throws SQLException {
    if (!awaited.isEmpty()) {
      throw misfit(Collections.min(awaited.keySet()));
    }
    tx.list(
            """
            select format('select setval(%L, max(%I)) from %s', s, attname, c.oid::regclass)
            from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped,
                 pg_get_serial_sequence(c.oid::regclass::text, attname) s
            where s is not null and
            """
                + Table.OURS,
            row -> row.getString(1))
        .forEach(count -> tx.one(count, _ -> true));
    afterwards.forEach(tx::update);
    connection.commit();
    Migrations.apply(settings);
    connection.setSchema(Migrations.SCHEMA);
    T result = last.apply(tx);
    tx.update("drop schema " + MARK);
    connection.commit();
    return result;
  }

  /** For the last work, which alone may go from one organisation to the next. */
  public void enter(UUID organisation) {
    tx.enter(organisation);
  }

  public static Refusal misfit(String part) {
    return Refusal.refused(
        "backup-misfit",
        "The part %s of the backup is missing, or does not fit its release."
            .formatted(Printable.quoted(part)),
        "Use the release that wrote it, or another backup.");
  }

  /** Runs the first statement of each row now, and the second once all rows are in. */
  private void lift(String query) {
    for (List<String> pair :
        tx.list(query + Table.OURS, row -> List.of(row.getString(1), row.getString(2)))) {
      tx.update(pair.getFirst());
      afterwards.add(pair.getLast());
    }
  }

  private boolean has(String schema) {
    return tx.one("select to_regnamespace(?) is not null", row -> row.getBoolean(1), schema);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
