package org.countersign.app.audit;

import jakarta.inject.Inject;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.witness.Cosignatures;
import org.countersign.core.Refusal;
import org.countersign.core.browse.ConsistencyProof;
import org.countersign.core.browse.InclusionProof;
import org.countersign.core.export.ExportFile;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.records.Read.What;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.witness.Cosigned;

/** Hands out what can be checked without the server: checkpoints, proofs and the whole ledger. */
@Service
public final class LedgerProofs {
  private static final int EXPORT_PAGE = 500;

  private final Database database;
  private final Ledger ledger;

  @Inject
  LedgerProofs(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  /** The signed note. */
  public String checkpoint(Caller caller, String team) {
    return published(caller, team, Published::note);
  }

  /** Refuses with {@code ledger-altered} if the rows give no proof that holds. */
  public InclusionProof inclusion(Caller caller, String team, long index) {
    return published(
        caller,
        team,
        published -> {
          Checkpoint head = published.head();
          if (index < 0 || index >= head.size()) {
            throw LedgerBrowser.noEntry(index);
          }
          byte[] entry =
              published
                  .tables()
                  .at(index)
                  .orElseThrow(() -> new Unverifiable("Entry " + index + " is missing."))
                  .bytes();
          Hash leaf = Hash.ofLeaf(entry);
          List<Hash> proof = published.tree(head.size()).inclusionProof(index);
          if (!MerkleProofs.provesInclusion(proof, leaf, index, head.size(), head.root())) {
            throw new Unverifiable("Entry " + index + " does not lead to the checkpoint.");
          }
          Reads.note(published.tx(), caller, What.ENTRY, published.team(), Long.toString(index));
          return new InclusionProof(
              index, StrictBase64.encode(entry), leaf.base64(), base64(proof), published.note());
        });
  }

  public ConsistencyProof consistency(Caller caller, String team, long oldSize) {
    return published(
        caller,
        team,
        published -> {
          Checkpoint head = published.head();
          if (oldSize < 1 || oldSize > head.size()) {
            throw Refusal.badInput(
                "bad-request",
                "The older size must be from 1 to %d, which is the ledger's."
                    .formatted(head.size()),
                "Take it from a checkpoint's second line. A larger one there shows that entries were lost.");
          }
          List<Hash> proof = published.tree(head.size()).consistencyProof(oldSize);
          Hash oldRoot = published.tree(oldSize).root();
          if (!MerkleProofs.provesConsistency(proof, oldSize, oldRoot, head.size(), head.root())) {
            throw new Unverifiable(
                "The first %d entries do not lead to the checkpoint.".formatted(oldSize));
          }
          return new ConsistencyProof(oldSize, base64(proof), published.note());
        });
  }

  /**
   * The ledger as far as its checkpoint covers it now. Its rows are sent as they are, unchecked.
   */
  public Download export(Caller caller, String team) {
    return export(caller, team, List.of());
  }

  /** With peers, only as far as each of them has cosigned it. */
  public Download export(Caller caller, String team, List<String> witnesses) {
    return published(
        caller,
        team,
        published -> {
          Cosignatures cosignatures = new Cosignatures(published.tx(), published.team());
          String note = witnesses.isEmpty() ? published.note() : cosignatures.commonTo(witnesses);
          long size = Checkpoint.claimedBy(note).size();
          long missing = size - published.tables().countBelow(size);
          if (missing > 0) {
            throw new Unverifiable("It lacks %d of its %d entries.".formatted(missing, size));
          }
          Reads.note(published.tx(), caller, What.LEDGER_EXPORT, published.team(), "");
          return export(
              published.team(),
              note,
              size,
              cosignatures.carried(ledger.published(published.tx(), published.team()), size));
        });
  }

  /** Each page has its own transaction, so that a slow reader holds no connection. */
  private Download export(TeamId team, String note, long size, List<Cosigned> cosigned) {
    return out -> {
      OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
      ExportFile.writeHeader(buffered, note, cosigned);
      for (long at = 0; at < size; at += EXPORT_PAGE) {
        long from = at;
        long to = Math.min(size, from + EXPORT_PAGE);
        for (byte[] leaf :
            database.call(
                team.organisation(), tx -> new LedgerTables(tx, team.team()).leaves(from, to))) {
          ExportFile.writeEntry(buffered, leaf);
        }
      }
      buffered.flush();
    };
  }

  private record Published(Tx tx, TeamId team, String note, Checkpoint head, LedgerTables tables) {
    MerkleTree tree(long size) {
      return new MerkleTree(tables, size);
    }
  }

  private <T> T published(Caller caller, String team, Function<Published, T> read) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, team);
          String note = ledger.published(tx, id).checkpoint();
          try {
            return read.apply(
                new Published(
                    tx, id, note, Checkpoint.claimedBy(note), new LedgerTables(tx, id.team())));
          } catch (Unverifiable e) {
            throw Refusal.refused(
                "ledger-altered",
                "The team's ledger was changed in the database. " + e.getMessage(),
                "`countersign ledger audit` names each change. Restore the ledger's rows from a backup.");
          }
        });
  }

  private static List<String> base64(List<Hash> hashes) {
    return hashes.stream().map(Hash::base64).toList();
  }
}
