package org.countersign.app.goal;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.goal.GoalAction;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.goal.Situation;

/** A goal as one transaction has read it. */
record StoredGoal(TeamId team, int number, List<RecordedEntry> chain, Situation situation) {
  static final String PREFIX = "G-";

  String id() {
    return PREFIX + number;
  }

  /** As with a task: a member steers their own, and a lead everybody's. */
  Act act(GoalAction action, String person) {
    boolean own = chain.getFirst().actor().equals(person);
    Subject subject = Subject.ofRepository(situation.goal().charter().repository());
    if (action == GoalAction.CANCEL) {
      return new Act.Hold(own ? TeamRole.MEMBER : TeamRole.LEAD);
    }
    return own ? new Act.Submit(subject) : new Act.Direct(subject);
  }

  Instant updatedAt() {
    return Stream.concat(
            Stream.of(chain.getLast().time()),
            Stream.concat(situation.helper().stream(), situation.tasks().stream())
                .map(GoalTask::updatedAt))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
