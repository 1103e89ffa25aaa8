package org.countersign.app.threat;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.threat.ThreatSettings;
import org.jspecify.annotations.Nullable;

/**
 * An organisation's settings, under a seal. The ledgers have each one's serial, so that the
 * database's owner cannot turn the checks off unseen by deleting the row or putting back an earlier
 * one.
 *
 * @param offBy the person who turned it off, while it stays off
 */
record StoredSettings(
    ThreatSettings settings, long serial, @Nullable UUID offBy, @Nullable Instant offAt) {
  /** Of its own, so that its last entry is found at once. */
  static final String CHAIN = "threats";

  static final StoredSettings NONE = new StoredSettings(ThreatSettings.OFF, 0, null, null);

  /** Empty if they were changed in the database. */
  static Optional<StoredSettings> read(Tx tx) {
    // First, since a change may commit between the two queries.
    long recorded = recordedSerial(tx);
    return tx.first(
            "select settings, seal from threat_setting",
            row -> Map.entry(row.getString(1), row.getString(2)))
        .map(row ->
            Optional.of(row.getKey())
                .filter(json -> tx.vouches(row.getValue(), claim(tx, json)))
                .map(json -> Json.read(json, StoredSettings.class)))
        .orElse(Optional.of(NONE))
        .filter(stored -> stored.serial() >= recorded);
  }

  /** Altered ones read as off, so that nothing is fetched or trusted by them. */
  static ThreatSettings inForce(Tx tx) {
    return read(tx).orElse(NONE).settings();
  }

  /** The entries' signatures are not checked, since a forged one could only stop the checks. */
  static long recordedSerial(Tx tx) {
    return tx
        .list(
            "select distinct on (team_id) entry, leaf from ledger_entry where chain = ? order by team_id, leaf desc",
            row -> serialOf(row.getBytes(1), row.getLong(2)),
            CHAIN)
        .stream()
        .reduce(0L, Math::max);
  }

  void write(Tx tx, Seals seals) {
    String json = Json.write(this);
    tx.update(
        "insert into threat_setting (settings, seal) values (?, ?) on conflict (organisation_id) do update set settings = excluded.settings, seal = excluded.seal",
        json,
        seals.of(claim(tx, json)));
  }

  private static long serialOf(byte[] entry, long index) {
    try {
      return Entry.parse(entry, index).data().path("serial").asLong(0);
    } catch (Unverifiable damaged) {
      return Long.MAX_VALUE;
    }
  }

  private static String claim(Tx tx, String json) {
    return "threat-settings/%s/%s".formatted(tx.organisation(), Sha256.hex(json));
  }
}
