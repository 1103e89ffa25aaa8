package org.countersign.app.task;

import org.countersign.app.store.TeamId;
import org.countersign.core.authority.Subject;

/**
 * A task's leave to work in another team's repository.
 *
 * @param repository its name in the owner's policy
 */
record Reach(TeamId owner, String grant, String repository) {
  /** The task, as the owner's halts see it. */
  Subject subject() {
    return Subject.ofRepository(repository);
  }
}
