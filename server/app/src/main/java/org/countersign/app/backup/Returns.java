package org.countersign.app.backup;

import jakarta.inject.Inject;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.post.Outbox;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.backup.Restored;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.text.Printable;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/**
 * Puts a restore on each team's ledger, and halts the team, before the server does anything else.
 */
@Service
public final class Returns {
  private static final Logger LOG = Logger.getLogger(Returns.class.getName());

  private record Due(long entries, long known, @Nullable String checkpoint, Leave.Since since) {}

  private final Database database;
  private final Decisions decisions;
  private final Halts halts;
  private final Home home;

  @Inject
  Returns(Database database, Decisions decisions, Halts halts, Home home) {
    this.home = home;
    this.database = database;
    this.decisions = decisions;
    this.halts = halts;
  }

  /** A team whose ledger cannot take that now stays locked on this server. */
  public void record() {
    // It is for a restore right after this server's end, and would be outdated for a later one.
    Folders.delete(home.restoreLeave());
    database
        .inDirectory(Gaps::restore)
        .ifPresent(restore -> {
          for (UUID organisation : database.inDirectory(Gaps::tenants)) {
            for (TeamId team : database.call(organisation, Returns::unrecorded)) {
              try {
                database.run(organisation, tx -> record(halts.lockToRaise(tx, team), restore));
              } catch (Refusal cause) {
                Refusal refusal =
                    Refusal.unavailable(
                        "restore-unrecorded",
                        "The restore is not on the team's ledger yet. %s"
                            .formatted(cause.getMessage()),
                        "Then start the server again.");
                LOG.warning(refusal.getMessage());
                decisions.withhold(team, refusal);
              }
            }
          }
        });
  }

  private static List<TeamId> unrecorded(Tx tx) {
    return tx.list(
        "select team_id from restore_gap where halt is null",
        row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)));
  }

  private void record(LockedTeam team, Restored restore) {
    // Another replica may have had the lock first.
    team.tx()
        .first(
            "select entries, known, checkpoint, since from restore_gap where team_id = ? and halt is null",
            row ->
                new Due(
                    row.getLong(1),
                    row.getLong(2),
                    row.getString(3),
                    Json.read(row.getString(4), Leave.Since.class)),
            team.id().team())
        .ifPresent(due -> record(team, restore, due));
  }

  private void record(LockedTeam team, Restored restore, Due due) {
    Map<String, Object> data =
        new HashMap<>(
            Map.of(
                "backup",
                restore.backup(),
                "sha256",
                restore.sha256(),
                "made_at",
                restore.madeAt().toString(),
                "entries",
                due.entries(),
                "known",
                due.known()));
    if (due.checkpoint() != null) {
      data.put("known_root", Checkpoint.claimedBy(due.checkpoint()).root().base64());
    }
    if (restore.clearance() != null) {
      data.put("clearance", restore.clearance());
    }
    team.ledger().append(Chains.ORGANISATION, "restored", Authority.SERVER, data);
    List<String> revoked = revokeInstruments(team);
    for (Leave.OpenHalt halt : due.since().halts()) {
      if (team.standing().halt(halt.raised().id()).isEmpty()) {
        team.record(Authority.SERVER, halt.raised(), Map.of("reason", halt.reason()));
      }
    }
    // A peer may refuse a number that it has seen. No team has sent one for each second since 1970.
    team.standing()
        .peers()
        .keySet()
        .forEach(peer -> Outbox.countFrom(team, peer, decisions.now().getEpochSecond()));
    String halt =
        halts
            .raise(
                team.tx(),
                team.id(),
                Authority.SERVER,
                Halt.Scope.TEAM,
                null,
                reason(restore, due, revoked))
            .id();
    team.tx()
        .update(
            "update restore_gap set halt = ?, since = null where team_id = ?",
            halt,
            team.id().team());
  }

  /** Nothing tells which of them were spent or revoked after the backup. */
  private List<String> revokeInstruments(LockedTeam team) {
    List<String> open =
        team.standing().requests().stream()
            .filter(request -> request.state(decisions.now()).isOpenRelaxation())
            .map(Request::id)
            .toList();
    open.forEach(id ->
        team.record(
            Authority.SERVER,
            new Act.Revoke(id),
            Map.of("reason", "It may have been spent after the backup.")));
    return open;
  }

  private static String reason(Restored restore, Due due, List<String> revoked) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "The installation was restored from the backup of %s."
            .formatted(restore.madeAt().truncatedTo(ChronoUnit.SECONDS)));
    lines.add(
        due.known() > due.entries()
            ? "The ledger has %s entries, and had at least %s."
                .formatted(due.entries(), due.known())
            : "No later checkpoint is known, so nothing tells how much is lost.");
    if (!revoked.isEmpty()) {
      lines.add("Revoked, as they may have been spent: %s.".formatted(listed(revoked)));
    }
    List<String> erased =
        due.since().erasures().stream()
            .filter(each -> each.entry() >= due.entries())
            .map(Leave.Erased::target)
            .toList();
    if (!erased.isEmpty()) {
      lines.add("Erased after the backup, and back again: %s.".formatted(listed(erased)));
    }
    lines.add(
        "Before you retract this, repeat each halt, erasure, revocation and removal of a person since then.");
    return String.join(" ", lines);
  }

  private static String listed(List<String> names) {
    return Printable.clip(String.join(", ", names), 800);
  }
}
