package org.countersign.gateway;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.countersign.gateway.HeldAnswer.Lacks;

/** One run's guard, and the answers that wait for its rulings, within a bound on their memory. */
final class HeldAnswers implements AutoCloseable {
  static final int MOST = 16;
  static final int MOST_WITHHELD_BYTES = 32 << 20;
  private static final int MOST_PASSED_BYTES = 8 << 20;

  private final Guard guard;
  private final RunEvents events;
  private final Allowance withheldRoom = new Allowance(MOST_WITHHELD_BYTES);
  private final Allowance passedRoom = new Allowance(MOST_PASSED_BYTES);

  /** Each with the conversation that it answers, oldest first. */
  private final SequencedMap<HeldAnswer, Conversation> held = new LinkedHashMap<>();

  private boolean closed;

  HeldAnswers(Guard guard, RunEvents events) {
    this.guard = guard;
    this.events = events;
  }

  GuardedAnswer guard(Endpoint endpoint, boolean streamed) {
    return new GuardedAnswer(endpoint, streamed, new Calls(guard, events::withheld), withheldRoom);
  }

  Passed passed() {
    return new Passed(passedRoom);
  }

  /** Keeps the answer until a client has it, it is the oldest of too many, or the run ends. */
  Delivery keep(HeldAnswer answer, Conversation asked, Lacks lacks) {
    Delivery first = delivery(answer, lacks, false);
    HeldAnswer dropped;
    synchronized (this) {
      held.put(answer, asked);
      dropped = closed || held.size() > MOST ? held.pollFirstEntry().getKey() : null;
    }
    if (dropped != null) {
      dropped.close();
    }
    return first;
  }

  /** The answer that is kept for this request, if it has been made before. */
  synchronized Optional<Delivery> repeatedBy(Conversation asked) {
    for (Map.Entry<HeldAnswer, Conversation> kept : held.reversed().entrySet()) {
      Conversation earlier = kept.getValue();
      if (asked.repeats(earlier)) {
        Lacks lacks = asked.digest().equals(earlier.digest()) ? Lacks.ALL : Lacks.OPENING;
        return Optional.of(delivery(kept.getKey(), lacks, earlier.streamed() && !asked.streamed()));
      }
    }
    return Optional.empty();
  }

  private Delivery delivery(HeldAnswer answer, Lacks lacks, boolean streamDropped) {
    int turn = answer.nextTurn();
    return client -> {
      answer.serve(client, turn, lacks, streamDropped);
      synchronized (this) {
        held.remove(answer);
      }
      answer.close();
      client.endAnswer();
    };
  }

  @Override
  public void close() {
    List<HeldAnswer> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(held.keySet());
      held.clear();
    }
    all.forEach(HeldAnswer::close);
  }
}
