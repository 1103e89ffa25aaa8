package org.countersign.app.siem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import org.countersign.app.store.TeamId;
import org.countersign.core.Json;
import org.countersign.core.ledger.Entry;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.util.RawValue;

/**
 * An entry as a SIEM gets it.
 *
 * @param checkpoint the signed note, if this entry is the last that it covers
 */
record StreamedEntry(TeamId team, String teamName, Entry entry, @Nullable String checkpoint) {
  /** One line. The entry is in it byte for byte, so that its signature can be checked. */
  String json() {
    Map<String, Object> event = new LinkedHashMap<>();
    event.put("format", "countersign-event/1");
    event.put("id", entry.leafHash().hex());
    event.put("time", entry.time().toString());
    event.put("organisation_id", team.organisation().toString());
    event.put("team_id", team.team().toString());
    event.put("team", teamName);
    if (checkpoint != null) {
      event.put("checkpoint", checkpoint);
    }
    event.put("entry", new RawValue(new String(entry.bytes(), UTF_8)));
    return Json.write(event);
  }
}
