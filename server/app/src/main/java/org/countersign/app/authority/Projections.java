package org.countersign.app.authority;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The tables that copy the authority chain, and how they differ from it. */
final class Projections {
  private static final String REQUESTS =
      "select id, kind, terms, state, uses, holder_id from request where team_id = ?";

  private record HaltRow(String id, String scope, @Nullable String target, boolean open) {
    static HaltRow of(Halt halt) {
      return new HaltRow(halt.id(), halt.scope().word(), halt.target(), halt.isOpen());
    }
  }

  private record RequestRow(
      String id, String kind, String terms, String state, int uses, @Nullable UUID holder) {
    static RequestRow of(Request request) {
      return new RequestRow(
          request.id(),
          request.terms().kind().word(),
          request.asked().entry().data().path("terms").toString(),
          request.state(request.asked().time()).word(),
          request.uses(),
          request.terms() instanceof Terms.Grant grant ? grant.holder() : null);
    }

    static RequestRow read(ResultSet row) throws SQLException {
      return new RequestRow(
          row.getString(1),
          row.getString(2),
          row.getString(3),
          row.getString(4),
          row.getInt(5),
          row.getObject(6, UUID.class));
    }
  }

  private Projections() {}

  static void update(Tx tx, TeamId team, Standing after, Act.Recorded act) {
    switch (act) {
      case Act.RaiseHalt raise -> store(tx, team, HaltRow.of(after.halt(raise.id()).orElseThrow()));
      case Act.RetractHalt retract ->
          store(tx, team, HaltRow.of(after.halt(retract.id()).orElseThrow()));
      case Act.OnRequest on -> store(tx, team, RequestRow.of(after.request(on.id()).orElseThrow()));
      case Act.Enact(Terms.Roles roles, _) -> store(tx, team, roles);
      case Act.Enact _, Act.RemoveSigner _, Act.Exempt _, Act.RevokeExemption _ -> {}
    }
  }

  /** The ledger's terms are the ones that count. A row that says otherwise is still an alarm. */
  static Optional<Refusal> alteration(Tx tx, TeamId team, Request request) {
    return tx.list(REQUESTS + " and id = ?", RequestRow::read, team.team(), request.id())
            .equals(List.of(RequestRow.of(request)))
        ? Optional.empty()
        : Optional.of(
            Refusal.refused(
                "instrument-altered",
                "The row of the %s was changed in the database.".formatted(request.label()),
                "Run `countersign ledger audit`. Revoke it, and request a new one."));
  }

  /** The kind of each waiver, clearance and grant in the table, by id. */
  static Map<String, String> instrumentKinds(Tx tx, TeamId team) {
    Map<String, String> kinds = new TreeMap<>();
    tx.list(
            REQUESTS + " and kind in ('waiver', 'clearance', 'grant')",
            RequestRow::read,
            team.team())
        .forEach(row -> kinds.put(row.id(), row.kind()));
    return kinds;
  }

  /** Why the ledger does not have this id, if a table does. */
  static Optional<Refusal> explainUnknown(Tx tx, TeamId team, String id) {
    return tx.first(
            "select team_id = ? from request where id = ? order by 1 desc",
            row -> row.getBoolean(1),
            team.team(),
            id)
        .map(own ->
            own
                ? Refusal.refused(
                    "instrument-altered",
                    "%s is a row in the database, but no signed entry made it.".formatted(id),
                    "Run `countersign ledger audit`, and find out who put it there.")
                : Refusal.refused(
                    "instrument-foreign",
                    "%s is in another team's ledger.".formatted(id),
                    "Name that team, or request one in this team."));
  }

  /** The teams that may have issued grants to this one. */
  static List<TeamId> owners(Tx tx, TeamId holder) {
    return tx.list(
        "select distinct team_id from request where holder_id = ?",
        row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)),
        holder.team());
  }

  /** Each difference between the tables and the ledger, as a sentence. */
  static List<String> differences(Tx tx, TeamId team, Standing standing) {
    List<String> found = new ArrayList<>();
    compare(
        found,
        "halt",
        HaltRow::id,
        standing.halts().stream().map(HaltRow::of).toList(),
        tx.list(
            "select id, scope, target, open from halt where team_id = ?",
            row ->
                new HaltRow(
                    row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4)),
            team.team()));
    compare(
        found,
        "request",
        row -> row.kind() + " " + row.id(),
        standing.requests().stream().map(RequestRow::of).toList(),
        tx.list(REQUESTS, RequestRow::read, team.team()));
    List<String> roles = new ArrayList<>();
    standing
        .roster()
        .members()
        .forEach((person, held) -> held.forEach(role -> roles.add(role.name() + " of " + person)));
    compare(
        found,
        "team_role",
        role -> role,
        roles,
        tx.list(
            "select role || ' of person:' || person_id from team_role where team_id = ?",
            row -> row.getString(1),
            team.team()));
    standing
        .peers()
        .forEach((name, digest) -> {
          if (!Frozen.isWhole(tx, team, digest)) {
            found.add(
                "The stored terms of the peer %s are not those on the ledger.".formatted(name));
          }
        });
    String policy =
        tx.one("select policy from team where id = ?", row -> row.getString(1), team.team());
    if (!Sha256.hex(policy).equals(standing.policy())) {
      found.add("The policy in the table team is not the one on the ledger.");
    }
    return found;
  }

  private static <R> void compare(
      List<String> found, String table, Function<R, String> name, List<R> signed, List<R> stored) {
    Map<String, R> rows = new TreeMap<>();
    stored.forEach(row -> rows.put(name.apply(row), row));
    for (R wanted : signed) {
      R row = rows.remove(name.apply(wanted));
      if (!wanted.equals(row)) {
        found.add(
            (row == null
                    ? "The table %s lacks %s, which is on the ledger."
                    : "The table %s has %s otherwise than the ledger.")
                .formatted(table, name.apply(wanted)));
      }
    }
    rows.keySet()
        .forEach(extra ->
            found.add(
                "The table %s has %s, which is not on the ledger and counts for nothing."
                    .formatted(table, Printable.line(Printable.clip(extra, 100)))));
  }

  private static void store(Tx tx, TeamId team, HaltRow row) {
    tx.update(
        """
        insert into halt (team_id, id, scope, target, open) values (?, ?, ?, ?, ?)
        on conflict (organisation_id, team_id, id) do update
        set (scope, target, open) = (excluded.scope, excluded.target, excluded.open)
        """,
        team.team(),
        row.id(),
        row.scope(),
        row.target(),
        row.open());
  }

  private static void store(Tx tx, TeamId team, RequestRow row) {
    tx.update(
        """
        insert into request (team_id, id, kind, terms, state, uses, holder_id) values (?, ?, ?, ?, ?, ?, ?)
        on conflict (organisation_id, team_id, id) do update
        set (kind, terms, state, uses, holder_id)
          = (excluded.kind, excluded.terms, excluded.state, excluded.uses, excluded.holder_id)
        """,
        team.team(),
        row.id(),
        row.kind(),
        row.terms(),
        row.state(),
        row.uses(),
        row.holder());
  }

  private static void store(Tx tx, TeamId team, Terms.Roles change) {
    UUID person = People.idOf(change.person()).orElseThrow();
    tx.update("delete from team_role where team_id = ? and person_id = ?", team.team(), person);
    for (TeamRole role : change.roles()) {
      tx.update(
          "insert into team_role (team_id, person_id, role) values (?, ?, ?)",
          team.team(),
          person,
          role.name());
    }
  }
}
