package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.doctor.Check;

/** Whether PostgreSQL keeps what it has committed, and keeps organisations apart. */
@Service
final class DatabaseCheckup implements Checkup {
  private static final String TENANT_TABLE =
      "relnamespace = 'countersign'::regnamespace and relkind in ('r', 'p') and relname <> 'flyway_schema_history'";
  private static final String MEND =
      "Find out who changed the schema, and have the database's owner undo it.";

  private final Database database;

  @Inject
  DatabaseCheckup(Database database) {
    this.database = database;
  }

  @Override
  public String subject() {
    return "database";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    return List.of(
        database.inDirectory(DatabaseCheckup::durability),
        database.inDirectory(DatabaseCheckup::role),
        database.inDirectory(DatabaseCheckup::policies),
        probe(operator.organisation()));
  }

  static Check durability(Tx tx) {
    String name = "durability";
    List<String> off =
        tx.list(
            "select name from pg_settings where name in ('fsync', 'full_page_writes', 'synchronous_commit') and setting = 'off' order by name",
            row -> row.getString(1));
    return off.isEmpty()
        ? Check.pass(
            name,
            "PostgreSQL %s writes each commit to disk before it answers.".formatted(version(tx)))
        : Check.fail(
            name,
            "A crash can lose what was acknowledged, since this is off: %s."
                .formatted(String.join(", ", off)),
            "Turn it on in PostgreSQL's settings.");
  }

  static String version(Tx tx) {
    return tx.one(
        "select split_part(current_setting('server_version'), ' ', 1)", row -> row.getString(1));
  }

  static Check role(Tx tx) {
    String name = "database role";
    return Database.isUnconfined(tx)
        ? Check.fail(
            name,
            "The server's role owns the tables or bypasses row-level security.",
            "Serve as a role that does neither.")
        : Check.pass(name, "The server's role owns no table and bypasses nothing.");
  }

  /** Permissive policies add up, so a second one is as bad as none. */
  private static Check policies(Tx tx) {
    String name = "row-level security";
    List<String> open =
        tx.list(
            "select relname from pg_class c where "
                + TENANT_TABLE
                + """
                 and not (relrowsecurity and relforcerowsecurity and array(
                  select pg_get_expr(polqual, polrelid) || coalesce(pg_get_expr(polwithcheck, polrelid), '')
                  from pg_policy where polrelid = c.oid and polpermissive)
                  = array['(organisation_id = current_organisation())'])
                order by relname\
                """,
            row -> row.getString(1));
    return open.isEmpty()
        ? Check.pass(name, "Each table is forced to keep organisations apart.")
        : Check.fail(
            name,
            "These tables lack the forced policy, or have another beside it: %s."
                .formatted(String.join(", ", open)),
            MEND);
  }

  private Check probe(UUID own) {
    String name = "tenant probe";
    List<String> leaking = database.call(UUID.randomUUID(), DatabaseCheckup::tablesWithRows);
    if (!leaking.isEmpty()) {
      return Check.fail(
          name,
          "An organisation that does not exist sees rows of: %s."
              .formatted(String.join(", ", leaking)),
          MEND);
    }
    int control = database.call(own, DatabaseCheckup::tablesWithRows).size();
    return control == 0
        ? Check.notDemonstrated(
            name, "The same query finds no row of your own organisation either.", MEND)
        : Check.pass(
            name,
            "An organisation that does not exist sees no row. Tables in which yours sees some: %d."
                .formatted(control));
  }

  private static List<String> tablesWithRows(Tx tx) {
    return tx
        .list(
            "select oid::regclass::text from pg_class where "
                + TENANT_TABLE
                + " and has_any_column_privilege(oid, 'select') order by 1",
            row -> row.getString(1))
        .stream()
        .filter(table -> tx.first("select from " + table + " limit 1", _ -> true).isPresent())
        .toList();
  }
}
