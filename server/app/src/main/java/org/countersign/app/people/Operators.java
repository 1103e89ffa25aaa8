package org.countersign.app.people;

import jakarta.inject.Inject;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.Tx;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;

/** Who runs the installation. An operator can sign in as anybody, so a row alone makes none. */
@Service
public final class Operators {
  private final Seals seals;

  @Inject
  Operators(Seals seals) {
    this.seals = seals;
  }

  public void add(Tx tx, UUID person, String name) {
    tx.update(
        "insert into person (id, name, operator, operator_seal) values (?, ?, true, ?)",
        person,
        name,
        seals.of(claim(tx, person)));
  }

  public boolean includes(Tx tx, Caller caller) {
    return tx.first(
            "select operator_seal from person where id = ? and operator",
            row -> seals.vouches(row.getString(1), claim(tx, caller.person())),
            caller.person())
        .orElse(false);
  }

  public void require(Tx tx, Caller caller) {
    Authority.require(new Act.Operate(includes(tx, caller)));
  }

  private static String claim(Tx tx, UUID person) {
    return "operator/%s/%s".formatted(tx.organisation(), person);
  }
}
