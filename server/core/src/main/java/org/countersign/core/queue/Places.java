package org.countersign.core.queue;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.countersign.core.task.QueueWait;
import org.jspecify.annotations.Nullable;

/**
 * The places for runs, and how teams share them.
 *
 * @param all over all servers
 * @param perTeam the most that one team gets
 */
public record Places(int all, int perTeam) {
  /** A job that is due, and has no place. */
  public record Ticket<J>(J job, int urgency, boolean firstStep, Instant due) {}

  /**
   * A team and its jobs that wait, in any order.
   *
   * @param ownLimit from its team file
   * @param taken the places that it has
   * @param served when it last got one
   */
  public record Line<J>(
      @Nullable Integer ownLimit, int taken, Instant served, List<Ticket<J>> waiting) {}

  /** A team's own limit can only lower the operator's. */
  public int limitOf(@Nullable Integer ownLimit) {
    int most = Math.min(all, perTeam);
    return ownLimit == null ? most : Math.min(most, ownLimit);
  }

  /**
   * The jobs that get a place now, in order. Each place goes to the team that has the fewest, and
   * among those to the one that was served longest ago. Within a team the most urgent goes first,
   * and among equals it finishes the tasks that it has begun before it begins others.
   *
   * @param taken by all teams, with or without a line
   */
  public <J> List<J> admit(int taken, List<Line<J>> lines) {
    Queue<Turn<J>> turns =
        new PriorityQueue<>(
            Comparator.<Turn<J>>comparingInt(Turn::taken)
                .thenComparingInt(Turn::servedAs)
                .thenComparing(turn -> turn.line().served())
                .thenComparing(turn -> turn.rest().element().due()));
    for (Line<J> line : lines) {
      List<Ticket<J>> ordered = new ArrayList<>(line.waiting());
      ordered.sort(
          Comparator.<Ticket<J>>comparingInt(ticket -> -ticket.urgency())
              .thenComparing(Ticket::firstStep)
              .thenComparing(Ticket::due));
      offer(turns, new Turn<>(line, line.taken(), 0, new ArrayDeque<>(ordered)));
    }
    List<J> admitted = new ArrayList<>();
    while (taken + admitted.size() < all && !turns.isEmpty()) {
      Turn<J> turn = turns.remove();
      admitted.add(turn.rest().remove().job());
      offer(turns, new Turn<>(turn.line(), turn.taken() + 1, admitted.size(), turn.rest()));
    }
    return admitted;
  }

  /** Why a job of this team gets no place. Empty if there is one for it. */
  public Optional<QueueWait> obstacle(int taken, int takenByTeam, @Nullable Integer ownLimit) {
    int limit = limitOf(ownLimit);
    if (takenByTeam >= limit) {
      return Optional.of(QueueWait.forTeam(takenByTeam, limit));
    }
    return taken >= all ? Optional.of(QueueWait.forInstallation()) : Optional.empty();
  }

  /** {@code servedAs} counts from 1 within one admission, and is 0 before the team's first. */
  private record Turn<J>(Line<J> line, int taken, int servedAs, Queue<Ticket<J>> rest) {}

  private <J> void offer(Queue<Turn<J>> turns, Turn<J> turn) {
    if (!turn.rest().isEmpty() && turn.taken() < limitOf(turn.line().ownLimit())) {
      turns.add(turn);
    }
  }
}
