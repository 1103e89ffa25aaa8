package org.countersign.app.gateway;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.kubernetes.Berth;
import org.countersign.kubernetes.Berths;
import org.countersign.kubernetes.KubernetesRunner;
import org.jspecify.annotations.Nullable;

/** One server's view of the berths in the database. */
@Service
public final class StoredBerths implements Berths {
  private final UUID server = UUID.randomUUID();
  private final Database database;
  private final WrappingKeys keys;

  @Inject
  StoredBerths(Database database, WrappingKeys keys) {
    this.database = database;
    this.keys = keys;
  }

  @Override
  public void open(Berth berth) {
    Wrapped here = here(berth, null, null);
    var _ =
        database.inDirectory(tx ->
            tx.update(
                "insert into directory.berth (token_hash, namespace, server, key_id, wrapped) values (?, ?, ?, ?, ?)",
                berth.tokenHash(),
                berth.namespace(),
                server,
                here.keyId(),
                here.bytes()));
  }

  @Override
  public void assign(Berth berth, UUID organisation, UUID run) {
    var _ = database.inDirectory(tx -> moor(tx, berth, organisation, run));
  }

  /**
   * This server answers for the run's pod from now on. The transaction must pin the job's lease.
   */
  void takeOver(Tx tx, UUID run) {
    tx.first(
            "select token_hash, namespace from directory.berth where run_id = ? for update",
            StoredBerths::berth,
            run)
        .filter(berth ->
            Mooring.of(tx, keys, berth.tokenHash())
                .filter(mooring -> run.equals(mooring.run()))
                .isPresent())
        .ifPresent(berth -> moor(tx, berth, tx.organisation(), run));
  }

  @Override
  public Optional<Berth> of(UUID run) {
    return database.inDirectory(tx ->
        tx.first(
            "select token_hash, namespace from directory.berth where run_id = ? and server = ?",
            StoredBerths::berth,
            run,
            server));
  }

  @Override
  public boolean close(Berth berth) {
    return database.inDirectory(tx -> {
      tx.update(
          "delete from directory.berth where token_hash = ? and server = ?",
          berth.tokenHash(),
          server);
      return tx.first(
              "select from directory.berth where token_hash = ?", _ -> true, berth.tokenHash())
          .isEmpty();
    });
  }

  /** A warm pod goes soon after its server. One with a run waits longer, for another to start. */
  @Override
  public Set<Berth> renew(Set<Berth> held) {
    return database.inDirectory(tx -> {
      tx.update(
          "update directory.berth set seen_at = now() where server = ? and token_hash = any(?)",
          server,
          held.stream().map(Berth::tokenHash).toArray(String[]::new));
      tx.update(
          """
          delete from directory.berth where token_hash in
            (select token_hash from directory.berth
             where seen_at < now() - case when run_id is null then interval '1 minute' else interval '30 minutes' end
             for update skip locked)
          """);
      return Set.copyOf(
          tx.list("select token_hash, namespace from directory.berth", StoredBerths::berth));
    });
  }

  private int moor(Tx tx, Berth berth, UUID organisation, UUID run) {
    Wrapped here = here(berth, organisation, run);
    return tx.update(
        "update directory.berth set (server, run_id, key_id, wrapped, seen_at) = (?, ?, ?, ?, now()) where token_hash = ?",
        server,
        run,
        here.keyId(),
        here.bytes(),
        berth.tokenHash());
  }

  private Wrapped here(Berth berth, @Nullable UUID organisation, @Nullable UUID run) {
    return new Mooring(
            PodAddress.own().getHostAddress(), KubernetesRunner.LINK_PORT, organisation, run)
        .wrap(keys, berth.tokenHash());
  }

  private static Berth berth(ResultSet row) throws SQLException {
    return new Berth(row.getString(1), row.getString(2));
  }
}
