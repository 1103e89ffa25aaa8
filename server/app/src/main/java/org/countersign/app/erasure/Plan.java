package org.countersign.app.erasure;

import java.util.List;
import java.util.TreeSet;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Subject;

/**
 * One erasure, worked out under the team's lock.
 *
 * @param chain where it is recorded
 * @param entries those whose texts go
 * @param elsewhere erases what is outside the ledger
 */
record Plan(
    String target,
    String chain,
    Subject subject,
    List<RecordedEntry> entries,
    List<String> goes,
    List<String> stays,
    Runnable elsewhere) {

  /** Over the texts' salted digests, so that it names exactly them and gives none of them away. */
  String digest(String origin) {
    StringBuilder named =
        new StringBuilder("countersign-erasure/1\n" + origin + "\n" + target + "\n");
    for (RecordedEntry entry : entries) {
      for (String name : new TreeSet<>(entry.texts().keySet())) {
        named.append(entry.index() + " " + name + " " + entry.data().path(name).asString() + "\n");
      }
    }
    return Sha256.hex(named.toString());
  }
}
