package org.countersign.app.guard;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.guard.CallView;
import org.countersign.core.mask.SecretMask;

/** Stored calls, as people and scripts see them. */
@Service
public final class CallViews {
  private final WrappingKeys keys;
  private final Secrets secrets;

  @Inject
  CallViews(WrappingKeys keys, Secrets secrets) {
    this.keys = keys;
    this.secrets = secrets;
  }

  public List<CallView> ofTask(Tx tx, TeamId team, UUID task) {
    return views(tx, team, CallRow.where(tx, "r.owner_id = ? and c.state is not null", task));
  }

  public List<CallView> waiting(Tx tx, TeamId team) {
    return views(tx, team, waitingRows(tx, team));
  }

  /** The tasks that have a call waiting, each with the time of its newest. */
  public static Map<String, Instant> waitingTasks(Tx tx, TeamId team) {
    return waitingRows(tx, team).stream()
        .collect(Collectors.toMap(CallRow::task, CallRow::askedAt, (_, newer) -> newer));
  }

  private static List<CallRow> waitingRows(Tx tx, TeamId team) {
    return CallRow.where(tx, "c.state = 'WAITING' and r.team_id = ?", team.team());
  }

  private List<CallView> views(Tx tx, TeamId team, List<CallRow> rows) {
    // A gateway in its own process knows no secret but the run's keys.
    SecretMask mask =
        rows.stream().allMatch(row -> row.content() == null)
            ? SecretMask.NONE
            : secrets.mask(tx, team);
    return rows.stream()
        .map(row ->
            new CallView(
                row.question().id(),
                row.task(),
                row.bot(),
                Objects.requireNonNull(row.state()),
                row.question().rules(),
                CallRecords.content(row, keys).map(call -> call.masked(mask::in)).orElse(null),
                row.askedAt(),
                row.question().expiresAt(),
                row.decidedBy() == null ? null : People.nameOf(tx, row.decidedBy()),
                row.decidedAt()))
        .toList();
  }
}
