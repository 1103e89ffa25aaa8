package org.countersign.app.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.Seals;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.sandbox.KeptFolders.About;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * Kept storage in PostgreSQL, for servers that share no disk. Holds and versions change under the
 * team's lock, and the files travel outside it.
 *
 * <p>A server that adopts a run takes a copy of its own, and the pod hands back only what the run
 * changed. So that run is kept only if both copies were of one version, with no clearing between.
 */
final class KeptInDatabase implements KeptStore {
  private static final String STALE =
      "it was cleared or replaced before another server adopted the run";
  private static final String RUNS =
      "(select count(*) from run where run.owner_id = kept_hold.owner_id)";

  private record Version(String place, UUID id, String about, String digest) {
    About described() {
      return Json.read(about, About.class);
    }

    String claim(Tx tx, UUID team) {
      return Json.write(List.of("kept-storage", tx.organisation(), team, place, id, about, digest));
    }
  }

  /** Rolls back the chunks that were written. */
  private static final class Voided extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Voided(String why) {
      super(why);
    }
  }

  private final Database database;
  private final Ledger ledger;
  private final Seals seals;

  KeptInDatabase(Database database, Ledger ledger, Seals seals) {
    this.database = database;
    this.ledger = ledger;
    this.seals = seals;
  }

  @Override
  public Optional<Hold> copy(Lease lease, KeptFolders.Key key, Path into, Predicate<About> fit)
      throws IOException {
    UUID organisation = lease.team().organisation();
    Version missed = null;
    while (true) {
      Version kept = database.call(organisation, tx -> hold(tx, lease, key)).orElse(null);
      if (kept != null && !fit.test(kept.described())) {
        return Optional.empty();
      }
      if (kept == null || read(organisation, kept, into)) {
        return Optional.of((files, about) -> replace(lease, files, about));
      }
      if (kept.equals(missed)) {
        throw new IOException("Its chunks are gone from the database.");
      }
      // Another run has just replaced it.
      missed = kept;
    }
  }

  private Optional<Version> hold(Tx tx, Lease lease, KeptFolders.Key key) {
    var _ = ledger.lock(tx, lease.team());
    lease.require(tx);
    UUID team = lease.team().team();
    Optional<Version> kept = sealed(tx, team, key.place()).stream().findFirst();
    tx.update(
        """
        insert into kept_hold (team_id, owner_id, place, name, repository, task_id, version) values (?, ?, ?, ?, ?, ?, ?)
        on conflict (organisation_id, owner_id, place) do update set version = excluded.version, cleared = false,
          stale_runs = case when kept_hold.cleared or kept_hold.version is distinct from excluded.version
                       then %s else kept_hold.stale_runs end
        """
            .formatted(RUNS),
        team,
        lease.owner(),
        key.place(),
        key.name(),
        key.repository(),
        key.task(),
        kept.map(Version::id).orElse(null));
    return kept;
  }

  private boolean read(UUID organisation, Version kept, Path into) throws IOException {
    try {
      return database.call(
          organisation,
          tx -> KeptChunks.read(tx, kept.id(), kept.digest(), kept.described().bytes(), into));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private Optional<String> replace(Lease lease, Path files, About about) {
    UUID team = lease.team().team();
    KeptFolders.Key key = about.key();
    try {
      return database.insist(
          lease.team().organisation(),
          tx -> {
            UUID id = UUID.randomUUID();
            Version next =
                new Version(key.place(), id, Json.write(about), KeptChunks.write(tx, id, files));
            String seal = seals.of(next.claim(tx, team));
            var _ = ledger.lock(tx, lease.team());
            requireHold(tx, lease, key);
            delete(tx, team, next.place());
            tx.update(
                """
                insert into kept_storage (team_id, place, name, repository, task_id, version, about, digest, seal)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)
                """,
                team,
                next.place(),
                key.name(),
                key.repository(),
                key.task(),
                id,
                next.about(),
                next.digest(),
                seal);
            return Optional.empty();
          });
    } catch (Voided e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** The run that has ended is its owner's latest, so their number says which one it is. */
  private static void requireHold(Tx tx, Lease lease, KeptFolders.Key key) {
    if (!lease.isHeld(tx)) {
      throw new Voided("this server no longer works on the task");
    }
    String where = " from kept_hold where owner_id = ? and place = ?";
    if (tx.first("select cleared" + where, row -> row.getBoolean(1), lease.owner(), key.place())
        .orElse(true)) {
      throw new Voided(CLEARED);
    }
    if (tx.one(
        "select stale_runs >= " + RUNS + where,
        row -> row.getBoolean(1),
        lease.owner(),
        key.place())) {
      throw new Voided(STALE);
    }
  }

  @Override
  public List<About> list(Tx tx, UUID team) {
    return sealed(tx, team, null).stream().map(Version::described).toList();
  }

  @Override
  public void clear(Tx tx, UUID team, Predicate<KeptFolders.Key> which) {
    var _ = ledger.lock(tx, new TeamId(tx.organisation(), team));
    tx
        .list(
            """
            select name, repository, task_id from kept_storage where team_id = ?
            union select name, repository, task_id from kept_hold where team_id = ?
            """,
            row ->
                new KeptFolders.Key(
                    row.getString(1), row.getString(2), row.getObject(3, UUID.class)),
            team,
            team)
        .stream()
        .filter(which)
        .map(KeptFolders.Key::place)
        .forEach(place -> {
          tx.update(
              "update kept_hold set cleared = true where team_id = ? and place = ?", team, place);
          delete(tx, team, place);
        });
  }

  private static void delete(Tx tx, UUID team, String place) {
    tx.update("delete from kept_storage where team_id = ? and place = ?", team, place);
  }

  /** What the server itself put in this place, or in any of the team's. */
  private List<Version> sealed(Tx tx, UUID team, @Nullable String place) {
    return tx
        .list(
            "select place, version, about, digest, seal from kept_storage where team_id = ? and place = coalesce(?, place)",
            row -> {
              Version version =
                  new Version(
                      row.getString(1),
                      row.getObject(2, UUID.class),
                      row.getString(3),
                      row.getString(4));
              return seals.vouches(row.getString(5), version.claim(tx, team))
                  ? Optional.of(version)
                  : Optional.<Version>empty();
            },
            team,
            place)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }
}
