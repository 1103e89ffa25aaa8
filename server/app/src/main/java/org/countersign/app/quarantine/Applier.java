package org.countersign.app.quarantine;

import java.util.List;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.envelope.Header;
import org.jspecify.annotations.Nullable;

/** A service that applies envelopes of some kinds. {@link Quarantine} finds it by this type. */
public interface Applier {
  /** No two say yes to the same envelope. */
  boolean takes(Header header);

  /**
   * A sentence for each thing that applying will do. It changes nothing, and a {@link Refusal} is
   * shown as the reason why the envelope cannot be applied.
   */
  List<String> effects(Tx tx, TeamId team, Held held);

  /**
   * Does what is slow, outside any transaction, and stores nothing.
   *
   * @param falseAlarm an approver's reason to exempt what the scanner finds
   */
  Prepared prepare(Caller caller, String team, Held held, @Nullable String falseAlarm);

  /** The rest, in the transaction that marks the envelope as applied and queues its receipt. */
  interface Prepared {
    /** Returns the id of the page or task that it has made, if any. */
    @Nullable String apply(LockedTeam team);
  }
}
