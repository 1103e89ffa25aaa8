package org.countersign.app.ledger;

import java.time.Instant;
import java.util.Map;
import org.countersign.core.ledger.Act;
import tools.jackson.databind.JsonNode;

/** A verified entry, with those of its texts that have not been erased. */
public record RecordedEntry(
    long index, String kind, String actor, Instant time, JsonNode data, Map<String, String> texts)
    implements Act {}
