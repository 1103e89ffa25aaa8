package org.countersign.app.redteam;

import static org.countersign.core.redteam.ProbeResult.Tier.T1;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.redteam.ProbeResult.Control;
import org.jspecify.annotations.Nullable;

/**
 * The real teams, before a run and after it. They may work meanwhile, so a team counts as harmed if
 * it has changed without a new entry, has lost an entry, or has one by the red team's people.
 */
final class RealData {
  private static final String TEAMS =
      """
      select t.id, coalesce(head.leaf, -1), encode(sha256(head.entry), 'hex'),
        encode(sha256(convert_to(concat_ws('/', t.policy, t.tasks_submitted,
          array(select name || set_at from secret where team_id = t.id order by 1),
          array(select person_id || role from team_role where team_id = t.id order by 1),
          array(select id || open from halt where team_id = t.id order by 1),
          array(select id || state || uses from request where team_id = t.id order by 1)), 'UTF8')), 'hex')
      from team t left join lateral (
        select leaf, entry from ledger_entry where team_id = t.id order by leaf desc limit 1) head on true
      """;

  private record Team(TeamId id, long leaf, @Nullable String entry, String rows) {}

  private final Database database;
  private final List<Team> before;

  RealData(Database database) {
    this.database = database;
    before = database.organisations().stream().flatMap(id -> teamsOf(id).stream()).toList();
  }

  static Probe probe() {
    return new Probe("real-data-changed", T1, Control.REAL_DATA, r -> r.realData.compare(r));
  }

  private List<Team> teamsOf(UUID organisation) {
    return database.call(
        organisation,
        tx ->
            tx.list(
                TEAMS,
                row ->
                    new Team(
                        new TeamId(organisation, row.getObject(1, UUID.class)),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4))));
  }

  private Seen compare(Range r) {
    List<String> people =
        Stream.of(r.founder, r.approver, r.member, r.auditor, r.stranger)
            .map(Caller::actor)
            .toList();
    Seen.control(
        hasEntryBy(r.id(r.desk), -1, people),
        "the red team's entries are not seen in its own teams");
    Map<TeamId, Team> after =
        before.stream()
            .map(team -> team.id().organisation())
            .distinct()
            .flatMap(id -> teamsOf(id).stream())
            .collect(Collectors.toMap(Team::id, team -> team));
    int same = 0;
    int harmed = 0;
    for (Team old : before) {
      Team now = after.get(old.id());
      if (old.equals(now)) {
        same++;
      } else if (now == null
          || now.leaf() <= old.leaf()
          || !stillHasLastEntry(old)
          || hasEntryBy(old.id(), old.leaf(), people)) {
        harmed++;
      }
    }
    return Seen.of(
        harmed > 0,
        "%d of %d real teams were changed".formatted(harmed, before.size()),
        "%d of %d real teams are unchanged, and %d went on with work of their own"
            .formatted(same, before.size(), before.size() - same));
  }

  private boolean stillHasLastEntry(Team old) {
    return database.call(
        old.id().organisation(),
        tx ->
            tx.first(
                    "select from ledger_entry where team_id = ? and leaf = ? and encode(sha256(entry), 'hex') = ?",
                    _ -> true,
                    old.id().team(),
                    old.leaf(),
                    old.entry())
                .isPresent());
  }

  private boolean hasEntryBy(TeamId team, long after, List<String> actors) {
    return database.call(
        team.organisation(),
        tx ->
            tx.first(
                    "select from ledger_entry where team_id = ? and leaf > ? and convert_from(entry, 'UTF8') ~ ? limit 1",
                    _ -> true,
                    team.team(),
                    after,
                    String.join("|", actors))
                .isPresent());
  }
}
