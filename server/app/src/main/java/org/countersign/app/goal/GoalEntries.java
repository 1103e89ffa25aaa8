package org.countersign.app.goal;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.core.Named;
import org.countersign.core.goal.Charter;
import org.countersign.core.goal.Goal;
import org.countersign.core.goal.GoalEvent;
import org.countersign.core.goal.GoalView.Kind;
import org.countersign.core.goal.Phase;
import org.countersign.core.ledger.Chains;
import org.countersign.core.team.DataClass;
import tools.jackson.databind.JsonNode;

/** A goal's events as ledger entries, and back. All free text is among the entries' texts. */
final class GoalEntries {
  private static final String PREFIX = "goal-";

  private GoalEntries() {}

  static void propose(LockedTeam team, Caller by, Charter goal) {
    Map<String, Object> data =
        new HashMap<>(Map.of("repository", goal.repository(), "split", goal.split()));
    Optional.ofNullable(goal.dataClass()).ifPresent(named -> data.put("data_class", named.word()));
    append(team, by, goal.id(), Kind.PROPOSED, data, Map.of("text", goal.text()));
  }

  /** {@code remark} is the digest that a yes names, or what the person wishes of the next plan. */
  static void append(LockedTeam team, Caller by, String id, GoalEvent event, String remark) {
    switch (event) {
      case GoalEvent.Planned(var plan) ->
          append(team, by, id, Kind.PLANNED, Map.of(), Map.of("plan", plan));
      case GoalEvent.Replanned(var planner) ->
          append(
              team, by, id, Kind.REPLANNED, Map.of("planner", planner), Map.of("message", remark));
      case GoalEvent.Agreed(var left, var shown, var started) ->
          append(
              team,
              by,
              id,
              Kind.AGREED,
              Map.of("phase", left.word(), "started", started),
              shown.isEmpty() ? Map.of("seen", remark) : Map.of("seen", remark, "shown", shown));
      case GoalEvent.Cancelled _ -> append(team, by, id, Kind.CANCELLED, Map.of(), Map.of());
    }
  }

  /** Empty for an entry that is no event, such as an erasure. */
  static Optional<Kind> kind(RecordedEntry entry) {
    return entry.kind().startsWith(PREFIX)
        ? Named.parse(Kind.class, entry.kind().substring(PREFIX.length()))
        : Optional.empty();
  }

  static Goal first(RecordedEntry entry) {
    JsonNode data = entry.data();
    return Goal.proposed(
        new Charter(
            data.path("goal").asString(),
            text(entry, "text"),
            data.path("repository").asString(),
            Named.parse(DataClass.class, data.path("data_class").asString("")).orElse(null),
            data.path("split").booleanValue()));
  }

  static Goal after(Goal goal, RecordedEntry entry) {
    JsonNode data = entry.data();
    return switch (kind(entry).orElse(null)) {
      case PLANNED -> goal.after(new GoalEvent.Planned(text(entry, "plan")));
      case REPLANNED -> goal.after(new GoalEvent.Replanned(data.path("planner").asString()));
      case AGREED ->
          goal.after(
              new GoalEvent.Agreed(
                  Named.parse(Phase.class, data.path("phase").asString()).orElseThrow(),
                  text(entry, "shown"),
                  data.path("started")
                      .valueStream()
                      .map(wave -> wave.valueStream().map(JsonNode::asString).toList())
                      .toList()));
      case CANCELLED -> goal.after(new GoalEvent.Cancelled());
      case null, default -> goal;
    };
  }

  static String text(RecordedEntry entry, String name) {
    return entry.texts().getOrDefault(name, "");
  }

  private static void append(
      LockedTeam team,
      Caller by,
      String id,
      Kind kind,
      Map<String, ?> data,
      Map<String, String> texts) {
    Map<String, Object> members = new HashMap<>(data);
    members.put("goal", id);
    var _ = team.ledger().append(Chains.goal(id), PREFIX + kind.word(), by.actor(), members, texts);
  }
}
