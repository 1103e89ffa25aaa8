package org.countersign.core.guard;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A tool call that the guard has held or denied.
 *
 * @param call none once the task has ended
 * @param expiresAt when silence counts as a no; none if a rule denied it at once
 * @param decidedBy the person, if one did
 */
public record CallView(
    String id,
    String task,
    String bot,
    State state,
    List<GuardRule> rules,
    @Nullable ShownCall call,
    Instant askedAt,
    @Nullable Instant expiresAt,
    @Nullable String decidedBy,
    @Nullable Instant decidedAt) {
  /** Only an allowed call runs. */
  public enum State implements Named {
    WAITING,
    ALLOWED,
    DENIED,
    EXPIRED,
    WITHDRAWN;

    /** Of the ledger entry that brings a call into it. */
    public String kind() {
      return this == WAITING ? "call-held" : "call-" + word();
    }
  }

  /** Oldest first. */
  public record CallList(List<CallView> calls) {}

  public boolean waits() {
    return state == State.WAITING;
  }
}
