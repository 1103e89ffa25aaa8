package org.countersign.app.people;

import jakarta.inject.Inject;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.Tx;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;

/** Who runs the installation. A row alone makes no operator. */
@Service
public final class Operators {
  private final Seals seals;

  @Inject
  Operators(Seals seals) {
    this.seals = seals;
  }

  /** Adds a person who stays operator, and admin of their organisation. */
  public void add(Tx tx, UUID person, String name) {
    tx.update(
        "insert into person (id, name, operator, operator_seal) values (?, ?, true, ?)",
        person,
        name,
        seals.of(claim(tx, person)));
  }

  public boolean includes(Tx tx, Caller caller) {
    return Roles.has(tx, caller, OrganisationRole.OPERATOR);
  }

  /** Whether this is the installation's first organisation, which is the operator's own. */
  public static boolean areAtHome(Tx tx) {
    return tx.list(
            "select id, operator_seal from person where operator",
            row -> tx.vouches(row.getString(2), claim(tx, row.getObject(1, UUID.class))))
        .contains(true);
  }

  public void require(Tx tx, Caller caller) {
    Authority.require(new Act.Operate(includes(tx, caller)));
  }

  static String claim(Tx tx, UUID person) {
    return "operator/%s/%s".formatted(tx.organisation(), person);
  }
}
