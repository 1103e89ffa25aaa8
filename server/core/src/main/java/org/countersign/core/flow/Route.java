package org.countersign.core.flow;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.countersign.core.task.FlowView.Note;
import org.jspecify.annotations.Nullable;

/**
 * A task's own way through its flow, and what it has gathered on it.
 *
 * @param switches the optional steps that are on or off against the flow's default
 * @param joined the branches of its parallel step that are through
 * @param usedUp whether it has stopped for want of a round
 * @param unmetAt the step whose refusal a waiver could lift
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Route(
    Map<String, Boolean> switches,
    List<Note> notes,
    List<String> joined,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean usedUp,
    @Nullable String unmetAt) {
  public static final Route NONE = new Route(Map.of(), List.of(), List.of(), false, null);

  public Route {
    switches = switches == null ? Map.of() : Map.copyOf(switches);
    notes = notes == null ? List.of() : List.copyOf(notes);
    joined = joined == null ? List.of() : List.copyOf(joined);
  }

  Route withoutTexts() {
    return new Route(switches, List.of(), joined, usedUp, unmetAt);
  }
}
