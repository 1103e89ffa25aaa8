package org.countersign.app.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import org.jspecify.annotations.Nullable;

/**
 * What this server knows of one team's ledger. It reads every row once, and then only those that
 * are new. The database is never asked where a chain ends, so its owner cannot move that end.
 */
final class KnownLedger {
  /** The committed ledger, and its signed checkpoint if that has been kept. */
  record Reading(Verified ledger, Optional<String> note) {}

  private final TeamId team;
  private final TeamKeys keys;
  private final KeptCheckpoints checkpoints;

  private @Nullable Verified known;
  private long disturbances;
  private KeptCheckpoints.@Nullable Note lastRead;
  private volatile KeptCheckpoints.@Nullable Note lastSigned;
  private volatile @Nullable SigningKey signer;

  KnownLedger(TeamId team, TeamKeys keys, KeptCheckpoints checkpoints) {
    this.team = team;
    this.keys = keys;
    this.checkpoints = checkpoints;
  }

  /** Not for a transaction that has appended, as it would take its own entries for committed. */
  synchronized Reading read(LedgerRows rows, long disturbancesNow) {
    // The checkpoint is read first: it is written after the commit, so the rows are then no older.
    Optional<KeptCheckpoints.Note> kept = checkpoints.read(team.team(), lastSigned);
    if (kept.isEmpty() && (lastRead != null || lastSigned != null)) {
      // The operator has given up the checkpoint, and with it what was known.
      known = null;
      lastRead = null;
      lastSigned = null;
    }
    Verified before = known;
    Optional<Extension> newer =
        before == null || disturbances != disturbancesNow
            ? Optional.empty()
            : newer(before, rows, kept);
    Extension read = newer.orElseGet(() -> whole(rows, kept));
    if (kept.isPresent() && !isFamiliar(kept.get())) {
      checkpoints.requireSigned(team.team(), kept.get(), read.keys());
    }
    Verified now =
        before != null && newer.isPresent() && read.size() == before.size() ? before : read.adopt();
    known = now;
    disturbances = disturbancesNow;
    lastRead = kept.orElse(null);
    return new Reading(
        now,
        kept.filter(note -> note.checkpoint().size() == now.size())
            .map(KeptCheckpoints.Note::text));
  }

  /** The key that signs now. One that a source holds is not touched until it signs. */
  SigningKey signer(Tx tx, VerifierKey current) {
    SigningKey key = signer;
    if (key == null || !key.verifierKey().equals(current)) {
      key = keys.ledgerKey(tx, team);
      if (!key.verifierKey().equals(current)) {
        throw Refusal.unavailable(
            "team-key-missing",
            "The ledger is signed by the key %s, and the database holds %s."
                .formatted(current.id(), key.verifierKey().id()),
            "If the key was rotated just now, try again. If not, restore the database from a backup.");
      }
      signer = key;
    }
    return key;
  }

  /** Saves reading back what a transaction has committed, unless someone has done so already. */
  synchronized void committed(Verified base, Extension appended) {
    if (known != null && known.frontier().equals(base.frontier())) {
      known = appended.adopt();
    }
  }

  /** When it returns, this checkpoint or a later one is kept. Gives this one's note. */
  String keep(Checkpoint checkpoint, SigningKey key) {
    KeptCheckpoints.Note note = new KeptCheckpoints.Note(checkpoint.sign(key), checkpoint);
    lastSigned = note;
    checkpoints.advance(team.team(), note);
    return note.text();
  }

  /** Empty if anything is amiss, which a reading of the whole ledger then names. */
  private Optional<Extension> newer(
      Verified before, LedgerRows rows, Optional<KeptCheckpoints.Note> kept) {
    try {
      if (kept.isPresent()
          && !isFamiliar(kept.get())
          && contradicts(kept.get().checkpoint(), before, rows)) {
        return Optional.empty();
      }
      return Optional.of(
          Replay.after(before, rows, kept.stream().map(KeptCheckpoints.Note::checkpoint).toList()));
    } catch (Unverifiable | Replay.Forked e) {
      return Optional.empty();
    }
  }

  private Extension whole(LedgerRows rows, Optional<KeptCheckpoints.Note> kept) {
    // Read before the rows, so that they are no older than the key.
    VerifierKey held = keys.ledgerKey(rows.tx(), team).verifierKey();
    List<Checkpoint> passed = new ArrayList<>();
    kept.ifPresent(note -> passed.add(note.checkpoint()));
    if (known != null) {
      passed.add(known.checkpoint());
    }
    try {
      return Head.believed(() -> {
        Extension read = Replay.whole(rows, passed, _ -> {});
        if (read.keys().keys().stream().noneMatch(key -> key.key().equals(held))) {
          throw new Unverifiable("Its entries do not name the key that the server holds.");
        }
        return read;
      });
    } catch (Replay.Forked e) {
      throw checkpoints.rolledBack(team.team(), String.valueOf(e.getMessage()));
    }
  }

  private boolean isFamiliar(KeptCheckpoints.Note note) {
    return note.equals(lastRead) || note.equals(lastSigned);
  }

  private static boolean contradicts(Checkpoint kept, Verified ledger, LedgerRows rows) {
    return kept.size() < ledger.size()
        && !MerkleProofs.provesConsistency(
            new MerkleTree(rows, ledger.size()).consistencyProof(kept.size()),
            kept.size(),
            kept.root(),
            ledger.size(),
            ledger.frontier().root());
  }
}
