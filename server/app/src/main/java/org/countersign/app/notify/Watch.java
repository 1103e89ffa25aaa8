package org.countersign.app.notify;

import jakarta.inject.Inject;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Inbox;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.request.InboxItem;
import org.jspecify.annotations.Nullable;

/**
 * Fills the outbox. Whenever a team's ledger has grown, it compares each person's inbox with what
 * it held before. So no act has to remember to notify, and one made just before a crash still does.
 */
@Service
final class Watch {
  private static final Logger LOG = Logger.getLogger(Watch.class.getName());
  private static final String SIZE =
      "(select leaf + 1 from ledger_entry where team_id = team.id order by leaf desc limit 1)";

  /** One thing that waits, for a person or else a webhook. */
  private record Occasion(@Nullable UUID person, @Nullable UUID webhook, InboxItem item) {
    String key() {
      return "%s/%s/%s/%s"
          .formatted(person == null ? webhook : person, item.need(), item.id(), item.since());
    }
  }

  private final Database database;
  private final Decisions decisions;
  private final Inbox inbox;

  @Inject
  Watch(Database database, Decisions decisions, Inbox inbox) {
    this.database = database;
    this.decisions = decisions;
    this.inbox = inbox;
  }

  static void enlist(Tx tx) {
    tx.update(
        "insert into directory.notifying values (?) on conflict do nothing", tx.organisation());
  }

  void look(UUID organisation) {
    String grown =
        "select id from team where %s is distinct from (select ledger_size from notice_watch where team_id = team.id)"
            .formatted(SIZE);
    for (UUID team :
        database.call(organisation, tx -> tx.list(grown, row -> row.getObject(1, UUID.class)))) {
      try {
        database.run(organisation, tx -> look(tx, new TeamId(organisation, team)));
      } catch (Refusal damaged) {
        // That team's own pages report it, and it must not silence the others.
        LOG.fine(damaged.getMessage());
      }
    }
  }

  /** The size is read first, so an entry that comes meanwhile causes another look. */
  private void look(Tx tx, TeamId team) {
    tx.lock("notices/" + team.team());
    long size =
        tx.one(
            "select %s from team where id = ?".formatted(SIZE), row -> row.getLong(1), team.team());
    Set<String> told =
        Set.copyOf(
            tx.list(
                "select unnest(waiting) from notice_watch where team_id = ?",
                row -> row.getString(1),
                team.team()));
    Set<Occasion> now = occasions(tx, team);
    for (Occasion occasion : now) {
      if (!told.contains(occasion.key())) {
        tx.update(
            "insert into delivery (person_id, webhook_id, team_id, need, item, occasion, created_at, due_at) values (?::uuid, ?::uuid, ?, ?, ?, ?, ?, ?)",
            occasion.person(),
            occasion.webhook(),
            team.team(),
            occasion.item().need().name(),
            occasion.item().id(),
            occasion.key(),
            decisions.now(),
            decisions.now());
      }
    }
    String[] waiting = now.stream().map(Occasion::key).toArray(String[]::new);
    tx.update(
        "update delivery set state = 'OBSOLETE' where team_id = ? and state = 'PENDING' and occasion <> all (?)",
        team.team(),
        waiting);
    tx.update(
        """
        insert into notice_watch (team_id, ledger_size, waiting) values (?, ?, ?)
        on conflict (organisation_id, team_id) do update set (ledger_size, waiting) = (excluded.ledger_size, excluded.waiting)
        """,
        team.team(),
        size,
        waiting);
  }

  /** Nobody is told of what already waited when they began to listen. */
  private Set<Occasion> occasions(Tx tx, TeamId team) {
    Map<UUID, Instant> mailed =
        since(
            tx, "select person_id, since from mail_address where exists (select from mail_server)");
    Map<UUID, Instant> webhooks =
        since(
            tx, "select id, since from webhook where team_id is null or team_id = ?", team.team());
    Set<Occasion> occasions = new LinkedHashSet<>();
    for (UUID person :
        tx.list(
            "select distinct person_id from team_role where team_id = ? and person_id in (select id from person where state <> 'DISABLED')",
            row -> row.getObject(1, UUID.class),
            team.team())) {
      if (webhooks.isEmpty() && !mailed.containsKey(person)) {
        continue;
      }
      for (InboxItem item : inbox.in(tx, team, new Caller(tx.organisation(), person))) {
        if (!item.since().isBefore(mailed.getOrDefault(person, Instant.MAX))) {
          occasions.add(new Occasion(person, null, item));
        }
        webhooks.forEach((webhook, since) -> {
          if (!item.since().isBefore(since)) {
            occasions.add(new Occasion(null, webhook, item));
          }
        });
      }
    }
    return occasions;
  }

  /** To the millisecond, as entries have their time. */
  private static Map<UUID, Instant> since(Tx tx, String sql, Object... parameters) {
    return tx
        .list(
            sql,
            row ->
                Map.entry(
                    row.getObject(1, UUID.class),
                    row.getObject(2, OffsetDateTime.class)
                        .toInstant()
                        .truncatedTo(ChronoUnit.MILLIS)),
            parameters)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
