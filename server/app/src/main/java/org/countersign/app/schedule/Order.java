package org.countersign.app.schedule;

import java.util.List;
import java.util.UUID;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.People;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.schedule.ScheduleView.Kind;
import org.countersign.core.schedule.ScheduleView.State;
import org.countersign.core.schedule.Timing;
import tools.jackson.databind.JsonNode;

/**
 * A schedule as its signed entries have it. So a row that somebody wrote into the database submits
 * nothing in a person's name.
 *
 * @param text empty once it is erased
 */
record Order(Kind kind, Timing timing, String text, UUID owner, State state) {
  static final String ADDED = "schedule-added";
  static final String PROPOSED = "schedule-proposed";
  static final String PAUSED = "schedule-paused";
  static final String RESUMED = "schedule-resumed";
  static final String REMOVED = "schedule-removed";

  static Order of(List<RecordedEntry> chain) {
    if (chain.isEmpty()) {
      throw Refusal.refused(
          "schedule-altered",
          "A schedule is not in the ledger.",
          "Find out who changed the database.");
    }
    RecordedEntry added = chain.getFirst();
    JsonNode data = added.data();
    return new Order(
        Named.parse(Kind.class, data.required("what").asString()).orElseThrow(),
        Timing.parse(data.required("when").asString(), data.required("zone").asString()),
        added.texts().getOrDefault("text", ""),
        People.idOf(data.required("owner").asString()).orElseThrow(),
        switch (chain.getLast().kind()) {
          case PROPOSED -> State.PROPOSED;
          case PAUSED -> State.PAUSED;
          case REMOVED -> State.REMOVED;
          default -> State.ACTIVE;
        });
  }

  String title() {
    return kind == Kind.REMINDER || text.isEmpty()
        ? text
        : Briefs.parse(text, "brief", ClassRules.ANY_TEAM).objective();
  }
}
