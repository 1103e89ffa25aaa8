package org.countersign.app.threat;

import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.threat.Bundle;
import org.countersign.core.threat.BundlePart;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.PackedSnapshot;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatSettings;

/**
 * Takes a bundle in parts, which may reach different servers, and then imports all of it or
 * nothing.
 */
@Service
public final class Imports {
  /** Starts the origin of an imported snapshot. */
  static final String SIGNED_BY = "key:";

  private final Database database;
  private final Decisions decisions;
  private final Seals seals;

  @Inject
  Imports(Database database, Decisions decisions, Seals seals) {
    this.database = database;
    this.decisions = decisions;
    this.seals = seals;
  }

  /** An organisation has one upload at a time, so a first part ends any other. */
  public void add(Caller caller, BundlePart part) {
    database.run(
        caller.organisation(),
        tx -> {
          Overseers.requireAdmin(tx, caller);
          var _ = requireOn(tx);
          if (part.position() == 0) {
            tx.update("delete from threat_upload");
          }
          tx.update(
              "insert into threat_upload (position, upload, part) values (?, ?, ?) on conflict (organisation_id, position) do update set upload = excluded.upload, part = excluded.part",
              part.position(),
              part.upload(),
              part.bytes());
        });
  }

  public void finish(Caller caller, UUID upload) {
    List<byte[]> parts =
        database.call(
            caller.organisation(),
            tx -> {
              Overseers.requireAdmin(tx, caller);
              return tx.list(
                  "with taken as (delete from threat_upload where upload = ? returning position, part) select part from taken order by position",
                  row -> row.getBytes(1),
                  upload);
            });
    InputStream in =
        new SequenceInputStream(
            Collections.enumeration(parts.stream().map(ByteArrayInputStream::new).toList()));
    database.run(
        caller.organisation(),
        tx -> {
          StoredSnapshots stored = StoredSnapshots.toWrite(tx);
          store(
              tx,
              caller,
              stored,
              Bundle.read(
                  in, requireOn(tx).trustedKeys().stream().map(VerifierKey::parse).toList()));
        });
  }

  private void store(Tx tx, Caller caller, StoredSnapshots stored, Bundle bundle) {
    Instant now = decisions.now();
    bundle.snapshots().forEach(packed -> requireInOrder(packed.snapshot(), stored, now));
    Map<String, Object> imported = new TreeMap<>();
    for (PackedSnapshot packed : bundle.snapshots()) {
      Snapshot signed = packed.snapshot();
      stored.replace(
          signed.feed(),
          packed.harvest(),
          now,
          seals,
          written -> {
            imported.put(
                signed.feed().word(),
                Map.of(
                    "time",
                    signed.time().toString(),
                    "signed",
                    signed.digest(),
                    "stored",
                    written.digest()));
            return new Snapshot(
                signed.feed(),
                written.digest(),
                signed.time(),
                written.records(),
                null,
                signed.time(),
                SIGNED_BY + bundle.signer());
          });
    }
    Access.lockTeams(tx);
    for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
      team.ledger()
          .append(
              Chains.ORGANISATION,
              "threat-bundle-imported",
              caller.actor(),
              Map.of("key", bundle.signer().toString(), "snapshots", imported));
    }
  }

  private static void requireInOrder(Snapshot signed, StoredSnapshots stored, Instant now) {
    Feed feed = signed.feed();
    if (Snapshot.stateOf(signed.time(), now) == Snapshot.State.FUTURE) {
      throw Refusal.refused(
          "bundle-future",
          Snapshot.State.FUTURE.sentence(feed),
          "Check the clocks of both machines, and make the bundle anew.");
    }
    // One that is itself dated in the future must not shut out all others.
    if (stored.stateOf(feed, now) != Snapshot.State.FUTURE
        && stored.of(feed).filter(held -> held.time().isAfter(signed.time())).isPresent()) {
      throw Refusal.refused(
          "bundle-replayed",
          "The server has a newer snapshot of %s than the bundle.".formatted(feed.title()),
          "Import a newer bundle.");
    }
  }

  private static ThreatSettings requireOn(Tx tx) {
    ThreatSettings settings = StoredSettings.inForce(tx);
    if (settings.mode() == ThreatSettings.Mode.OFF) {
      throw Refusal.refused(
          "threats-off", "Threat intelligence is off.", "Turn it on for bundles first.");
    }
    return settings;
  }
}
