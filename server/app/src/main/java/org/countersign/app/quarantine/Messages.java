package org.countersign.app.quarantine;

import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Applies questions, and WOUF's verdicts. They are for people, and go no further than their thread.
 */
@Service
final class Messages implements Applier {
  @Override
  public boolean takes(Header header) {
    return header.kind() == Kind.QUESTION
        || (header.kind() == Kind.RESULT && header.dialect() == Dialect.WOUF);
  }

  @Override
  public List<String> effects(Tx tx, TeamId team, Held held) {
    return List.of(
        "It is shown in its thread. No bot is given it, and no search finds it.",
        held.envelope().kind() == Kind.QUESTION
            ? "It waits in the inbox of the team's leads, until one of them answers or it expires."
            : "It counts as no review and no approval here, and changes no task.");
  }

  @Override
  public Prepared prepare(Caller caller, String team, Held held, @Nullable String falseAlarm) {
    return _ -> null;
  }
}
