package org.countersign.app.threat;

import java.util.Optional;
import java.util.function.Predicate;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.threat.ThreatSettings;

/** An organisation's settings, under a seal. */
final class StoredSettings {
  private StoredSettings() {}

  /** Empty if they were changed in the database. */
  static Optional<ThreatSettings> read(Tx tx) {
    return tx.first(
            "select settings, seal from threat_setting",
            row ->
                Optional.of(row.getString(1))
                    .filter(vouched(tx, row.getString(2)))
                    .map(json -> Json.read(json, ThreatSettings.class)))
        .orElse(Optional.of(ThreatSettings.OFF));
  }

  private static Predicate<String> vouched(Tx tx, String seal) {
    return json ->
        tx.vouches(seal, "threat-settings/%s/%s".formatted(tx.organisation(), Sha256.hex(json)));
  }
}
