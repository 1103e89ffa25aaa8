package org.countersign.core.ledger;

import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** What an entry records: who did what, and when. */
public interface Act {
  long index();

  String kind();

  /** {@code person:<uuid>}, {@code bot:<name>} or {@code server}. */
  String actor();

  Instant time();

  JsonNode data();
}
