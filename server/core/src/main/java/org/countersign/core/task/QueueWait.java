package org.countersign.core.task;

import java.util.List;
import org.countersign.core.Named;

/**
 * Why a task's next step has no place to run.
 *
 * @param reason as a sentence, which says nothing of other teams
 */
public record QueueWait(Limit limit, String reason) {
  /** Whose places are all taken, or that it waits for other tasks. */
  public enum Limit implements Named {
    TEAM,
    INSTALLATION,
    DEPENDS
  }

  public static QueueWait forTeam(int going, int most) {
    return new QueueWait(
        Limit.TEAM,
        going > most
            ? "Waiting: the team has %d runs going, and its limit is now %d.".formatted(going, most)
            : most == 1
                ? "Waiting: the team has one run going, which is its limit."
                : "Waiting: the team has %d of its %d runs going.".formatted(going, most));
  }

  /** With {@code cancelled}, these tasks will not end by themselves. */
  public static QueueWait forTasks(List<String> ids, boolean cancelled) {
    String names = String.join(", ", ids);
    return new QueueWait(
        Limit.DEPENDS,
        cancelled
            ? "Waiting for what was cancelled: %s. Retry that, or cancel this task."
                .formatted(names)
            : "Waiting: it starts after %s.".formatted(names));
  }

  public static QueueWait forInstallation() {
    return new QueueWait(
        Limit.INSTALLATION,
        "Waiting: all of the installation's places for runs are taken. Teams take turns.");
  }
}
