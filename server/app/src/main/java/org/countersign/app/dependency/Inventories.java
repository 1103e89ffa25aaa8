package org.countersign.app.dependency;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.Service;
import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Chore;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repositories;
import org.countersign.app.threat.Threats;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.dependency.Inventory;
import org.countersign.core.threat.ThreatSettings;

/** Reads each repository's dependencies anew, while threat intelligence is on. Any server may. */
@Service
public final class Inventories {
  private static final Duration EVERY = Duration.ofMinutes(15);

  private final Chore chore = new Chore("inventories");
  private final Set<UUID> woken = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final Threats threats;
  private final Repositories repositories;
  private final Clock clock;
  private volatile boolean started;

  @Inject
  Inventories(Database database, Threats threats, Repositories repositories, Clock clock) {
    this.database = database;
    this.threats = threats;
    this.repositories = repositories;
    this.clock = clock;
  }

  public void start() {
    started = true;
    chore.repeat(
        Duration.ofMinutes(1),
        Duration.ofMinutes(1),
        () -> database.organisations().forEach(this::wake));
  }

  public void stop() {
    started = false;
    chore.stop();
  }

  /** Has the repositories of the caller's teams read now, and does not wait for it. */
  public void request(Caller caller) {
    database.run(
        caller.organisation(),
        tx ->
            InventoryRow.of(tx, Access.readable(tx, caller))
                .forEach(row -> row.makeDue(tx, clock.instant())));
    wake(caller.organisation());
  }

  private void wake(UUID organisation) {
    if (started && woken.add(organisation)) {
      chore.once(() -> {
        woken.remove(organisation);
        refresh(organisation);
      });
    }
  }

  /** Reads those that are due. */
  public void refresh(UUID organisation) {
    boolean on = threats.settings(organisation).mode() != ThreatSettings.Mode.OFF;
    List<InventoryRow> rows =
        database.call(
            organisation,
            tx -> {
              List<InventoryRow> wanted = on ? InventoryRow.of(tx, Access.all(tx)) : List.of();
              InventoryRow.keepOnly(tx, wanted);
              return wanted;
            });
    for (InventoryRow row : rows) {
      UUID holder = UUID.randomUUID();
      Instant now = clock.instant();
      if (!chore.isStopped()
          && database.call(organisation, tx -> row.claim(tx, holder, now, now.plus(EVERY)))) {
        chore.attempt(() -> read(row, holder, now));
      }
    }
  }

  private void read(InventoryRow row, UUID holder, Instant now) {
    UUID organisation = row.team().organisation();
    try (Clone git = repositories.open(row.team(), row.repository())) {
      CommitId tip = git.fetch(row.repository().branch()).commit();
      boolean known =
          tip.hex().equals(database.call(organisation, tx -> row.line(tx, now)).commit());
      Inventory inventory = known ? null : CommitContents.inventory(git, tip);
      database.run(
          organisation,
          tx -> {
            if (inventory != null) {
              InventoryRow.store(tx, holder, tip, inventory);
            }
            InventoryRow.confirm(tx, holder, now);
          });
    } catch (Refusal refusal) {
      database.run(organisation, tx -> InventoryRow.fail(tx, holder, refusal.getMessage()));
    }
  }
}
