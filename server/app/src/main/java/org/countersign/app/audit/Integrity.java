package org.countersign.app.audit;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.ledger.KeptCheckpoints;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.signature.Unverifiable;

/**
 * Reads a team's whole ledger in the database, and names what is not as the server wrote it. It
 * takes no lock and writes nothing, so it works while the team cannot act.
 */
@Service
public final class Integrity {
  private final Ledger ledger;
  private final KeptCheckpoints checkpoints;

  @Inject
  public Integrity(Ledger ledger, KeptCheckpoints checkpoints) {
    this.ledger = ledger;
    this.checkpoints = checkpoints;
  }

  /** One sentence for each finding, in the ledger's order. Empty if the ledger is sound. */
  public List<String> check(Tx tx, TeamId team) {
    Findings findings = new Findings();
    // The checkpoint is read first: it is written after the commit, so the rows are then no older.
    Optional<String> note = keptNote(team, findings);
    LedgerTables tables = new LedgerTables(tx, team.team());
    long last = tables.lastLeaf();
    LedgerKeys keys = LedgerKeys.read(tx, team, ledger);
    if (keys.isAstray()) {
      findings.add(
          "The keys that the ledger's entries name do not lead to %s, with which the server signs."
              .formatted(keys.own().id()));
    }
    if (keys.isRetired() && keys.own().equals(ledger.verifierKey(tx, team))) {
      findings.add(
          "The database holds the retired key %s in place of the current one."
              .formatted(keys.own().id()));
    }
    if (!tables.hasHead()) {
      findings.add("The ledger's head row is missing.");
    }
    Walk walk =
        new Walk(
            keys, note.flatMap(text -> kept(text, keys, last, findings)).orElse(null), findings);
    for (List<StoredEntry> page = tables.after(-1, last);
        !page.isEmpty();
        page = tables.after(page.getLast().leaf(), last)) {
      page.forEach(walk::next);
    }
    walk.end();
    if (findings.list().isEmpty()) {
      new SearchIndex(tx, team.team()).check(findings);
    }
    return findings.list();
  }

  private Optional<String> keptNote(TeamId team, Findings findings) {
    String fault =
        "The checkpoint that is kept outside the database %s, so a cut tail would not show.";
    try {
      Optional<String> note = checkpoints.text(team.team());
      if (note.isEmpty()) {
        findings.add(fault.formatted("is missing"));
      }
      return note;
    } catch (IOException e) {
      findings.add(fault.formatted("cannot be read"));
      return Optional.empty();
    }
  }

  private static Optional<Checkpoint> kept(
      String note, LedgerKeys keys, long last, Findings findings) {
    try {
      long size = Checkpoint.claimedBy(note).size();
      if (size > last + 1 && !keys.nameTheSignerOf(note)) {
        findings.add(
            "The ledger ends before entry %d, and the checkpoint that is kept outside the database claims %d under a key that the rest does not name: a rotation was cut off, or that file is damaged."
                .formatted(last + 1, size));
        return Optional.empty();
      }
      return Optional.of(keys.openCheckpoint(note));
    } catch (Unverifiable e) {
      findings.add(
          "The checkpoint that is kept outside the database cannot be used. " + e.getMessage());
      return Optional.empty();
    }
  }
}
