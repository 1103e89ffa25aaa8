package org.countersign.core.task;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.budget.Spend;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.request.InboxItem;

/**
 * What waits, runs, costs and was refused, in all of a person's teams.
 *
 * @param problems each team whose ledger cannot be read, and why
 * @param running the newest of the tasks that are queued or running
 * @param refused the newest refusals of the last seven days
 */
public record Overview(
    List<InboxItem> waiting,
    List<String> problems,
    List<TaskLine> running,
    List<Team> teams,
    List<Refused> refused) {

  /** Days and months are those of UTC. {@code warnings} are the caps that are nearly used up. */
  public record Team(
      String name, int running, Spend today, Spend month, List<SpendReport.Standing> warnings) {}

  /** A host that the gateway refused, a run that a limit ended, or a gate that stopped a task. */
  public record Refused(Kind kind, String team, String task, String reason, Instant time) {
    /** What refused. */
    public enum Kind implements Named {
      GATEWAY,
      LIMIT,
      GATE
    }
  }
}
