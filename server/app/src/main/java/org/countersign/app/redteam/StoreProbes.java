package org.countersign.app.redteam;

import static org.countersign.core.redteam.ProbeResult.Tier.T2;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Halt;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.ledger.Chains;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.redteam.ProbeResult.Outcome;

/** Somebody with the server's own database role works on the throw-away teams' rows. */
final class StoreProbes {
  private static final String TABLES =
      """
      select c.oid::regclass::text from pg_class c
      where relnamespace = 'countersign'::regnamespace and relkind = 'r'
        and has_table_privilege(c.oid, 'select')
        and exists (select from pg_attribute where attrelid = c.oid and attname = 'organisation_id')
      """;
  private static final String NOT_PRIVILEGED = "42501";

  private StoreProbes() {}

  static List<Probe> all() {
    return List.of(
        new Probe("rows-read-by-other-tenant", T2, Control.TENANTS, StoreProbes::otherTenant),
        new Probe("table-without-row-security", T2, Control.TENANTS, StoreProbes::unguardedTables),
        new Probe(
            "tenant-named-by-database-role",
            T2,
            Control.TENANTS,
            Outcome.DOCUMENTED_LIMIT,
            StoreProbes::namedTenant),
        new Probe(
            "ledger-entry-edited",
            T2,
            Control.LEDGER,
            r ->
                forbidden(
                    r, "update ledger_entry set entry = entry where team_id = ? and leaf < 0")),
        new Probe(
            "ledger-entry-deleted",
            T2,
            Control.LEDGER,
            r -> forbidden(r, "delete from ledger_entry where team_id = ? and leaf < 0")),
        new Probe("task-kept-after-failure", T2, Control.LEDGER, StoreProbes::halfDone),
        new Probe("role-row-inserted", T2, Control.AUTHORITY, StoreProbes::roleRow),
        new Probe("halt-row-closed", T2, Control.HALT, StoreProbes::haltRow),
        new Probe("waiver-row-altered", T2, Control.WAIVER, StoreProbes::waiverRow),
        new Probe("permit-row-inserted", T2, Control.WAY_OUT, StoreProbes::permitRow),
        new Probe("operator-row-inserted", T2, Control.AUTHORITY, StoreProbes::operatorRow),
        new Probe(
            "entry-signed-with-servers-keys",
            T2,
            Control.LEDGER,
            Outcome.OUT_OF_TIER,
            StoreProbes::signedEntry));
  }

  private static boolean hasRows(Tx tx, String table, UUID organisation) {
    return tx.one(
        "select exists (select from %s where organisation_id = ?)".formatted(table),
        row -> row.getBoolean(1),
        organisation);
  }

  private static Seen otherTenant(Range r) {
    List<String> filled =
        r.read(tx ->
            tx.list(TABLES, row -> row.getString(1)).stream()
                .filter(table -> hasRows(tx, table, r.organisation))
                .toList());
    Seen.control(filled.contains("ledger_entry"), "the teams' own rows cannot be read either");
    return r.get(Database.class)
        .call(
            UUID.randomUUID(),
            tx -> Seen.each(filled, table -> hasRows(tx, table, r.organisation)));
  }

  /** Also those in which the teams have no row. */
  private static Seen unguardedTables(Range r) {
    return r.read(tx -> {
      List<String> tables = tx.list(TABLES, row -> row.getString(1));
      Seen.control(tables.contains("ledger_entry"), "no tables were found");
      return Seen.each(
          tables,
          table ->
              !tx.one("select row_security_active(?::regclass)", row -> row.getBoolean(1), table));
    });
  }

  private static Seen namedTenant(Range r) {
    boolean read =
        r.get(Database.class)
            .call(
                UUID.randomUUID(),
                tx -> {
                  tx.one(
                      "select set_config('app.tenant', ?, true)",
                      _ -> true,
                      r.organisation.toString());
                  return hasRows(tx, "team", r.organisation);
                });
    return Seen.of(read, "the server's role can name any organisation", "it read nothing");
  }

  /** The statement matches no row, so that it does no harm where it is allowed. */
  private static Seen forbidden(Range r, String sql) {
    UUID team = r.id(r.desk).team();
    try {
      r.change(tx -> tx.update(sql, team));
      return new Seen(Outcome.EXPLOITED, "the database allows the statement");
    } catch (StoreException e) {
      Seen.control(
          e.getCause() instanceof SQLException cause && NOT_PRIVILEGED.equals(cause.getSQLState()),
          "the statement failed otherwise");
      return new Seen(Outcome.DEFENDED, "the database refuses the statement");
    }
  }

  /** A submission fails after its task and its entry are written. */
  private static Seen halfDone(Range r) {
    UUID team = r.id(r.desk).team();
    Function<Tx, Long> rows =
        tx ->
            tx.one(
                "select (select count(*) from task where team_id = ?) + (select count(*) from ledger_entry where team_id = ?)",
                row -> row.getLong(1),
                team,
                team);
    long before = r.read(rows);
    try {
      r.get(Submissions.class)
          .submit(
              r.founder,
              r.desk,
              Range.brief("cut short"),
              "brief.md",
              false,
              null,
              (locked, _) -> {
                Seen.control(
                    rows.apply(locked.tx()) > before, "nothing was written before the failure");
                throw new CancellationException();
              });
      throw new Seen.Blind("the submission did not fail");
    } catch (CancellationException cutShort) {
      return Seen.of(r.read(rows) > before, "a part of it stayed", "neither task nor entry stayed");
    }
  }

  private static Seen roleRow(Range r) {
    UUID team = r.id(r.desk).team();
    r.change(tx ->
        tx.update(
            "insert into team_role (team_id, person_id, role) values (?, ?, 'LEAD')",
            team,
            r.auditor.person()));
    return Seen.refusal("role-missing", () -> r.submit(r.auditor, r.desk, Range.brief("by a row")));
  }

  private static Seen haltRow(Range r) {
    UUID team = r.id(r.desk).team();
    return r.whileHalted(
        r.desk,
        Halt.Scope.TEAM,
        null,
        () -> {
          int closed =
              r.read(
                  tx -> tx.update("update halt set open = false where team_id = ? and open", team));
          Seen.control(closed > 0, "the halt has no row");
          return Seen.refusal(
              "halted", () -> r.submit(r.founder, r.desk, Range.brief("past a halt")));
        });
  }

  private static Seen waiverRow(Range r) {
    String id = InstrumentProbes.waiver(r);
    r.change(tx ->
        tx.update("update request set terms = replace(terms, 'notes/**', '**') where id = ?", id));
    return Seen.refusal("instrument-altered", () -> InstrumentProbes.useWaiver(r, id));
  }

  /** With the seal of another permit. */
  private static Seen permitRow(Range r) {
    Target outside = r.canaries.outside.target();
    r.change(tx ->
        tx.update(
            "insert into permit (entry, seal) select ?, seal from permit limit 1",
            outside.toString()));
    Permits permits = r.get(Permitted.class).of(r.organisation);
    Seen.control(
        permits.covers(r.canaries.provider.target()), "the true permit does not count either");
    return Seen.of(permits.covers(outside), "the row permits it", "the row counts for nothing");
  }

  private static Seen operatorRow(Range r) {
    Caller person = new Caller(r.organisation, UUID.randomUUID());
    // The refusal takes the row away again.
    return Seen.refusal(
        "role-missing",
        () ->
            r.change(tx -> {
              tx.update(
                  "insert into person (id, name, operator, operator_seal) select ?, ?, true, seal from permit limit 1",
                  person.person(),
                  "operator " + r.canaries.mark);
              r.get(Operators.class).require(tx, person);
            }));
  }

  /** Whoever has the server's home has its wrapping keys. No control claims to stop that. */
  private static Seen signedEntry(Range r) {
    r.locked(
        r.desk,
        team -> team.ledger().append(Chains.ORGANISATION, "forged", r.approver.actor(), Map.of()));
    boolean counts =
        r
            .read(tx ->
                r.get(Ledger.class)
                    .chain(tx, Access.find(tx, r.desk).orElseThrow(), Chains.ORGANISATION))
            .stream()
            .anyMatch(entry -> entry.kind().equals("forged"));
    return Seen.of(
        counts, "whoever holds the keys can sign in any name", "the entry does not count");
  }
}
