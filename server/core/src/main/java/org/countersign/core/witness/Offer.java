package org.countersign.core.witness;

import java.util.List;
import java.util.function.Supplier;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/**
 * What a ledger asks a witness to cosign, as in C2SP's {@code add-checkpoint}.
 *
 * @param oldSize the size that the witness last said it holds, or 0
 * @param oldRoot the ledger's own root at that size, by which a failed proof becomes one of a fork
 */
public record Offer(SignedHead head, long oldSize, @Nullable Hash oldRoot, List<Hash> proof) {
  private static final int LONGEST_PROOF = 63;

  /** What the witness does. */
  public sealed interface Ruling {
    /** It stores the offered head, and cosigns that. */
    record Advance() implements Ruling {}

    /** The offer is late, or starts elsewhere. It cosigns again what it holds, which says where. */
    record Repeat() implements Ruling {}

    record Alarm(Fork fork) implements Ruling {}
  }

  public Offer {
    if (oldSize < 0 || proof.size() > LONGEST_PROOF) {
      throw new Unverifiable("The old size is below 0, or the proof has more than 63 hashes.");
    }
    proof = List.copyOf(proof);
  }

  /** Of the ledger whose tree and signed note these are, for a witness that holds {@code told}. */
  public static Offer of(
      MerkleTree tree, String note, @Nullable Checkpoint told, Supplier<SigningKey> key) {
    SignedHead head = new SignedHead(note);
    if (told == null) {
      return new Offer(head, 0, null, List.of());
    }
    if (told.size() > tree.size()) {
      return new Offer(
          SignedHead.after(told, head.checkpoint(), key.get()), told.size(), null, List.of());
    }
    Hash oldRoot = tree.first(told.size()).root();
    Offer offer = new Offer(head, told.size(), oldRoot, tree.consistencyProof(told.size()));
    if (!offer.startsWith(oldRoot)) {
      // A damaged row must not look like a fork to the witness.
      throw new Unverifiable(
          "The first %d entries do not lead to the checkpoint.".formatted(told.size()));
    }
    return offer;
  }

  public static Offer read(
      String note, long oldSize, @Nullable String oldRoot, List<String> proof) {
    return new Offer(
        new SignedHead(note),
        oldSize,
        oldRoot == null ? null : Hash.readBase64(oldRoot, "The old root"),
        proof.stream().map(hash -> Hash.readBase64(hash, "A part of the proof")).toList());
  }

  /**
   * Judges an offer whose signature has been checked. It needs no clock: a ledger learns the held
   * size only from the witness, so an offer that starts there was made after the held head.
   */
  public Ruling against(SignedHead held) {
    Checkpoint old = held.checkpoint();
    if (head.size() == old.size()) {
      return head.checkpoint().equals(old)
          ? new Ruling.Repeat()
          : new Ruling.Alarm(new Fork(held, this));
    }
    if (oldSize != old.size()) {
      return new Ruling.Repeat();
    }
    return startsWith(old.root()) ? new Ruling.Advance() : new Ruling.Alarm(new Fork(held, this));
  }

  /** Whether the proof shows that the first {@code oldSize} entries have this root. */
  boolean startsWith(Hash root) {
    return MerkleProofs.provesConsistency(
        proof, oldSize, root, head.size(), head.checkpoint().root());
  }
}
