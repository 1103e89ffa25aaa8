package org.countersign.core.flow;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.task.FlowView.Note;
import org.jspecify.annotations.Nullable;

/**
 * What a task has gathered on its way through a flow.
 *
 * @param joined the branches of its parallel step that are through
 * @param unmanned the optional steps that were skipped for want of a bot
 * @param usedUp whether it has stopped for want of a round
 * @param unmetAt the step whose refusal a waiver could lift
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Route(
    List<Note> notes,
    List<String> joined,
    List<String> unmanned,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean usedUp,
    @Nullable String unmetAt) {
  public static final Route NONE = new Route(List.of(), List.of(), List.of(), false, null);

  public Route {
    notes = notes == null ? List.of() : List.copyOf(notes);
    joined = joined == null ? List.of() : List.copyOf(joined);
    unmanned = unmanned == null ? List.of() : List.copyOf(unmanned);
  }

  Route withoutTexts() {
    return new Route(List.of(), joined, unmanned, usedUp, unmetAt);
  }
}
