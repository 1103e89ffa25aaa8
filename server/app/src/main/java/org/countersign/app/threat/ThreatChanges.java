package org.countersign.app.threat;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;

/** Changes the settings of threat intelligence, on record in each team's ledger. */
@Service
public final class ThreatChanges {
  private final Database database;
  private final Decisions decisions;
  private final Permitted permitted;
  private final Seals seals;
  private final Refreshes refreshes;

  @Inject
  ThreatChanges(
      Database database,
      Decisions decisions,
      Permitted permitted,
      Seals seals,
      Refreshes refreshes) {
    this.database = database;
    this.decisions = decisions;
    this.permitted = permitted;
    this.seals = seals;
    this.refreshes = refreshes;
  }

  public void apply(Caller caller, ThreatChange change) {
    database.run(
        caller.organisation(),
        tx -> {
          Overseers.requireAdmin(tx, caller);
          StoredSnapshots snapshots = StoredSnapshots.toWrite(tx);
          Access.lockTeams(tx);
          Optional<StoredSettings> intact = StoredSettings.read(tx);
          if (intact.isEmpty() && change.mode() == null) {
            throw Refusal.refused(
                "threat-settings-altered",
                "The settings of threat intelligence were changed in the database.",
                "Turn it on or off anew first.");
          }
          StoredSettings before = intact.orElse(StoredSettings.NONE);
          ThreatSettings after = change.applyTo(before.settings());
          if (intact.isPresent() && after.equals(before.settings())) {
            return;
          }
          admit(tx, caller, before.settings(), after);
          // Altered settings had stopped the checks, so off is a relaxation of them too.
          boolean wasOn = intact.isEmpty() || before.settings().mode() != ThreatSettings.Mode.OFF;
          record(tx, caller, before, after, wasOn);
          plan(new Turns(tx), before.settings(), after);
          for (Feed feed : Feed.values()) {
            if (snapshots.of(feed).filter(snapshot -> isDisowned(snapshot, after)).isPresent()) {
              snapshots.remove(feed);
            }
          }
        });
    refreshes.wake(caller.organisation());
  }

  /**
   * The operator permits an internal mirror by naming it. Where a name leads is decided at each
   * fetch.
   */
  private void admit(Tx tx, Caller caller, ThreatSettings before, ThreatSettings after) {
    List<String> named =
        after.mirrors().values().stream()
            .filter(address -> !before.mirrors().containsValue(address))
            .map(address -> Target.ofUrl(address).orElseThrow().toString())
            .toList();
    try {
      permitted.admit(tx, caller, named, false);
    } catch (Refusal refusal) {
      String lacking = named.stream().filter(Permits.NONE::lacks).collect(Collectors.joining(", "));
      throw refusal.code().equals("not-permitted")
          ? Refusal.refused(
              refusal.code(),
              "%s is an internal address that the operator has not permitted.".formatted(lacking),
              refusal.remedy())
          : refusal;
    }
  }

  private void record(
      Tx tx, Caller caller, StoredSettings before, ThreatSettings after, boolean wasOn) {
    boolean on = after.mode() != ThreatSettings.Mode.OFF;
    long serial = Math.addExact(Math.max(before.serial(), StoredSettings.recordedSerial(tx)), 1);
    StoredSettings stored =
        on
            ? new StoredSettings(after, serial, null, null)
            : wasOn
                ? new StoredSettings(after, serial, caller.person(), decisions.now())
                : new StoredSettings(after, serial, before.offBy(), before.offAt());
    stored.write(tx, seals);
    String kind = on == wasOn ? "threats-set" : on ? "threats-turned-on" : "threats-turned-off";
    for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
      team.ledger()
          .append(
              StoredSettings.CHAIN,
              kind,
              caller.actor(),
              Map.of(
                  "serial",
                  serial,
                  "mode",
                  after.mode().word(),
                  "without",
                  after.without().stream().map(Feed::word).toList(),
                  "mirrors",
                  after.mirrors(),
                  "trusted_keys",
                  after.trustedKeys()));
    }
  }

  private void plan(Turns turns, ThreatSettings before, ThreatSettings after) {
    for (Feed feed : Feed.values()) {
      boolean fetched = after.mode() == ThreatSettings.Mode.FETCH && after.feeds().contains(feed);
      if (!fetched || !after.addressOf(feed.source()).equals(before.addressOf(feed.source()))) {
        turns.drop(feed);
      }
      if (fetched) {
        turns.add(feed, decisions.now());
      }
    }
  }

  /** What a key has signed goes with the trust in it. */
  private static boolean isDisowned(Snapshot snapshot, ThreatSettings settings) {
    return snapshot.origin().startsWith(Imports.SIGNED_BY)
        && !settings
            .trustedKeys()
            .contains(snapshot.origin().substring(Imports.SIGNED_BY.length()));
  }
}
