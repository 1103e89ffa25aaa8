package org.countersign.app.permit;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.ledger.Chains;
import org.countersign.core.team.Destinations;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

/** The permits of an organisation, for whoever takes an address or a path from it, or uses one. */
@Service
public final class Permitted {
  private final Database database;
  private final Seals seals;
  private final Operators operators;
  private final Ledger ledger;

  @Inject
  Permitted(Database database, Seals seals, Operators operators, Ledger ledger) {
    this.database = database;
    this.seals = seals;
    this.operators = operators;
    this.ledger = ledger;
  }

  public Permits of(UUID organisation) {
    return database.call(organisation, this::of);
  }

  /**
   * Before host patterns and folders that the caller typed are stored. The operator permits them by
   * naming them. Anybody else is refused those that show an internal address or are a folder,
   * unless they are permitted. Where a name leads is decided at each use.
   */
  public void admit(Tx tx, Caller caller, List<String> entries, boolean dryRun) {
    admit(tx, caller, entries, List.of(), dryRun);
  }

  /**
   * What was there {@code before} may be a tenant's, and the operator's edit does not permit it.
   */
  public void admit(
      Tx tx, Caller caller, List<String> entries, List<String> before, boolean dryRun) {
    if (!operators.includes(tx, caller)) {
      of(tx).require(entries);
    } else if (!dryRun) {
      Permits.of(entries.stream().filter(entry -> !before.contains(entry)).toList())
          .entries()
          .forEach(entry -> add(tx, entry));
    }
  }

  /** The same for a peer's address, which the operator permits only by having {@code typed} it. */
  public void admitPeer(Tx tx, Caller caller, List<String> entries, boolean typed) {
    if (typed && operators.includes(tx, caller)) {
      admit(tx, caller, entries, false);
    }
    for (String entry : entries) {
      if (of(tx).lacks(entry)) {
        throw Refusal.refused(
            "not-permitted",
            "The address leads to %s, an internal address that the operator has not permitted."
                .formatted(Printable.quoted(entry)),
            "Ask the operator to permit it with `countersign permit add`.");
      }
    }
  }

  Permits of(Tx tx) {
    if (tx.update("update organisation set permits_due = false where permits_due") > 0) {
      Access.all(tx).forEach(team -> adopt(tx, team));
    }
    return Permits.of(
        tx
            .list(
                "select entry, seal from permit",
                row -> Map.entry(row.getString(1), row.getString(2)))
            .stream()
            .filter(row -> seals.vouches(row.getValue(), claim(tx, row.getKey())))
            .map(Map.Entry::getKey)
            .toList());
  }

  /** Asks for no right. For the red team's own organisation, in which nobody is an operator. */
  public void replaceAll(Tx tx, List<String> entries) {
    tx.update("delete from permit");
    entries.forEach(entry -> add(tx, entry));
  }

  void add(Tx tx, String entry) {
    tx.update(
        "insert into permit (entry, seal) values (?, ?) on conflict (organisation_id, entry) do update set seal = excluded.seal",
        entry,
        seals.of(claim(tx, entry)));
  }

  void remove(Tx tx, String entry) {
    tx.update("delete from permit where entry = ?", entry);
  }

  /**
   * Each policy that the ledger names, since a task keeps an old one and a request has a new one.
   */
  private void adopt(Tx tx, TeamId team) {
    try {
      ledger.chain(tx, team, Chains.AUTHORITY).stream()
          .flatMap(entry -> entry.data().findValues("policy").stream())
          .filter(digest -> digest.isString())
          .map(digest -> Frozen.read(tx, team, digest.asString(), TeamSpec.class))
          .flatMap(policy -> Permits.of(Destinations.of(policy)).entries().stream())
          .distinct()
          .forEach(entry -> add(tx, entry));
    } catch (Refusal damaged) {
      // That team's own acts report it, and it must not stop the others.
    }
  }

  private static String claim(Tx tx, String entry) {
    return "permit/%s/%s".formatted(tx.organisation(), entry);
  }
}
