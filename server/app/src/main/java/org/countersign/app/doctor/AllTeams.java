package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;

/** The teams of all organisations. The operator learns the names of those that they may read. */
@Service
public final class AllTeams {
  /** A team that the operator may not read has only its organisation's name as its label. */
  public record Team(TeamId id, String label, boolean readable) {}

  private final Database database;
  private final Supplier<List<UUID>> organisations;

  @Inject
  AllTeams(Database database) {
    this(database, database::organisations);
  }

  AllTeams(Database database, Supplier<List<UUID>> organisations) {
    this.database = database;
    this.organisations = organisations;
  }

  List<UUID> organisations() {
    return organisations.get();
  }

  public List<Team> seenBy(Caller operator) {
    return organisations().stream()
        .flatMap(organisation -> database.call(organisation, tx -> of(tx, operator)).stream())
        .toList();
  }

  private static List<Team> of(Tx tx, Caller operator) {
    List<TeamId> readable =
        tx.organisation().equals(operator.organisation())
            ? Access.readable(tx, operator)
            : List.of();
    String unnamed = organisationName(tx) + "/*";
    return Access.all(tx).stream()
        .map(team ->
            readable.contains(team)
                ? new Team(team, Access.row(tx, team).name(), true)
                : new Team(team, unnamed, false))
        .toList();
  }

  static String organisationName(Tx tx) {
    return tx.first("select name from organisation", row -> row.getString(1)).orElse("");
  }
}
