package org.countersign.app.pack;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.authority.Standing;
import org.countersign.core.ledger.Chains;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.PackBase;
import org.countersign.core.pack.PackDifference;
import org.countersign.core.pack.PackHistory;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** A team's pack, as its ledger has it: the release, the organisation's part and its own. */
@Service
public final class TeamPacks {
  private final Database database;
  private final Ledger ledger;

  @Inject
  TeamPacks(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  /** What the bots of a task that is submitted now are given. */
  public Pack of(Tx tx, TeamId team, TeamSpec policy) {
    return base(tx, team).extendedBy(policy.method().extension());
  }

  /** The organisation's part, on this release. */
  public PackBase base(Tx tx, TeamId team) {
    List<RecordedEntry> entries = ledger.chain(tx, team, PackLedger.CHAIN);
    PackBase recorded =
        entries.isEmpty() ? PackLedger.original(tx) : PackLedger.named(tx, team, entries.getLast());
    return recorded.updatedTo(PackLedger.RELEASE);
  }

  public PackHistory history(Caller caller, String team) {
    return versions(caller, team).history();
  }

  public PackDifference difference(
      Caller caller, String team, @Nullable Integer from, @Nullable Integer to) {
    return versions(caller, team).difference(from, to);
  }

  private Versions versions(Caller caller, String teamName) {
    return database.call(
        caller.organisation(), tx -> versions(tx, Access.team(tx, caller, teamName)));
  }

  /** The team's own part is in its policy, so each change of it is on the chain of authority. */
  private Versions versions(Tx tx, TeamId team) {
    List<RecordedEntry> above = ledger.chain(tx, team, PackLedger.CHAIN);
    List<RecordedEntry> all = new ArrayList<>(ledger.chain(tx, team, Chains.AUTHORITY));
    all.addAll(above);
    all.sort(Comparator.comparingLong(RecordedEntry::index));
    Versions versions = new Versions();
    PackBase base = PackLedger.original(tx);
    Standing standing = Standing.EMPTY;
    for (RecordedEntry entry : all) {
      String before = standing.policy();
      boolean fromAbove = above.contains(entry);
      if (fromAbove) {
        base = PackLedger.named(tx, team, entry);
      } else {
        standing = standing.after(List.of(entry));
      }
      String digest = standing.policy();
      if (digest != null && (fromAbove || !digest.equals(before))) {
        TeamSpec policy = Frozen.read(tx, team, digest, TeamSpec.class);
        versions.add(
            new Versions.State(base, policy.method().extension(), policy.rules()),
            People.nameOf(tx, entry.actor()),
            entry.time(),
            entry.index());
      }
    }
    return versions;
  }
}
