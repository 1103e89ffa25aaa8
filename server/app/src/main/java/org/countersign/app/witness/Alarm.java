package org.countersign.app.witness;

import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.People;
import org.countersign.app.store.Tx;
import org.countersign.core.request.Deed;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.Fork;
import org.jspecify.annotations.Nullable;

/** A fork as the ledger has it: the entry that raised the alarm, and the one that settled it. */
record Alarm(RecordedEntry raised, @Nullable RecordedEntry settled) {
  /** By the witness, about a peer's ledger. */
  static final String FOUND = "fork-found";

  /** By a witness, about the team's own. */
  static final String REPORTED = "fork-reported";

  static final String SETTLED = "fork-settled";

  String id() {
    return raised.data().path("id").stringValue();
  }

  String peer() {
    return raised.data().path("peer").stringValue();
  }

  boolean isOwn() {
    return raised.kind().equals(REPORTED);
  }

  boolean isOpen() {
    return settled == null;
  }

  Fork fork() {
    return Fork.read(new StrictJson(raised.data(), "The alarm"));
  }

  AlarmView view(Tx tx) {
    Fork fork = fork();
    return new AlarmView(
        id(),
        peer(),
        isOwn(),
        fork.cause(),
        fork.sentence(),
        raised.data().path("proved").booleanValue(),
        fork.held().note(),
        fork.offer().head().note(),
        deed(tx, raised),
        settled == null ? null : deed(tx, settled),
        settled != null && settled.data().path("accepted").booleanValue());
  }

  private static Deed deed(Tx tx, RecordedEntry entry) {
    return new Deed(
        People.nameOf(tx, entry.actor()),
        entry.time(),
        entry.index(),
        entry.texts().getOrDefault("reason", ""));
  }
}
