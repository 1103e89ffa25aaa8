package org.countersign.app.backup;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.core.authority.Act;

/**
 * A spent clearance to restore over a home, with what its teams must not lose by that.
 *
 * @param tokens by organisation, the hashes in hex of the credentials that have not been revoked
 */
record Leave(
    String sha256, String clearance, Map<UUID, Since> teams, Map<UUID, List<String>> tokens) {
  /** Of one team. Whatever its backup holds already is passed over. */
  record Since(List<OpenHalt> halts, List<Erased> erasures) {
    static final Since NOTHING = new Since(List.of(), List.of());
  }

  record OpenHalt(Act.RaiseHalt raised, String reason) {}

  record Erased(long entry, String target) {}
}
