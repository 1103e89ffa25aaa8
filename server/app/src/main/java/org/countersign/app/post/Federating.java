package org.countersign.app.post;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;

/** The teams that have a name among peers. The timer and the inbox need them before any tenant. */
public final class Federating {
  private static final String ALL = "select organisation_id, team_id from directory.federating";

  private Federating() {}

  public static void enlist(Tx tx, TeamId team) {
    tx.update(
        "insert into directory.federating values (?, ?) on conflict do nothing",
        team.team(),
        team.organisation());
  }

  static List<TeamId> all(Tx tx) {
    return tx.list(ALL, Federating::read);
  }

  static Optional<TeamId> find(Tx tx, String id) {
    return id.matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
        ? tx.first(ALL + " where team_id = ?", Federating::read, UUID.fromString(id))
        : Optional.empty();
  }

  private static TeamId read(ResultSet row) throws SQLException {
    return new TeamId(row.getObject(1, UUID.class), row.getObject(2, UUID.class));
  }
}
