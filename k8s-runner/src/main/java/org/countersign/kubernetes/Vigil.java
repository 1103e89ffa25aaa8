package org.countersign.kubernetes;

import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.countersign.core.sandbox.Output;
import org.countersign.runner.Amounts;
import org.jspecify.annotations.Nullable;

/** Tells a run's log of each fault at once, and ends the wait for one that outlasts its grace. */
final class Vigil {
  private final Patience patience;
  private final Output output;
  private final Clock clock;
  private final Runnable makeRoom;
  private final Set<String> told = new HashSet<>();
  private Instant since = Instant.MIN;
  private String code = "";

  Vigil(Patience patience, Output output, Clock clock, Runnable makeRoom) {
    this.patience = patience;
    this.output = output;
    this.clock = clock;
    this.makeRoom = makeRoom;
  }

  /** Whether the fault, if there is one, has lasted too long. */
  synchronized boolean isOver(@Nullable Fault fault) {
    String now = fault == null ? "" : fault.code();
    if (!now.equals(code)) {
      code = now;
      since = clock.instant();
    }
    if (fault == null) {
      return false;
    }
    boolean mayPass = fault.kind() == Fault.Kind.PULL || fault.kind() == Fault.Kind.ROOM;
    if (mayPass && told.add(code)) {
      output.note(
          fault.reason()
              + " "
              + "The run waits up to %s.".formatted(Amounts.time(fault.grace(patience))));
    }
    if (fault.kind() == Fault.Kind.ROOM) {
      makeRoom.run();
    }
    return !clock.instant().isBefore(since.plus(fault.grace(patience)));
  }
}
