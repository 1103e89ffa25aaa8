package org.countersign.core.ledger;

import java.util.List;
import java.util.Optional;

/**
 * Checks the proofs of RFC 9162. A proof does not vouch for a size: take size and root together
 * from one signed checkpoint.
 */
public final class MerkleProofs {
  private MerkleProofs() {}

  public static boolean provesInclusion(
      List<Hash> proof, Hash leaf, long index, long size, Hash root) {
    return index >= 0
        && index < size
        && climb(leaf, index, size - 1, proof).filter(top -> top.whole.equals(root)).isPresent();
  }

  public static boolean provesConsistency(
      List<Hash> proof, long oldSize, Hash oldRoot, long size, Hash root) {
    if (oldSize <= 0 || oldSize > size) {
      return false;
    }
    if (oldSize == size) {
      return proof.isEmpty() && oldRoot.equals(root);
    }
    if (proof.isEmpty()) {
      return false;
    }
    boolean oldTreeIsComplete = Long.bitCount(oldSize) == 1;
    int level = Long.numberOfTrailingZeros(oldSize);
    return climb(
            oldTreeIsComplete ? oldRoot : proof.getFirst(),
            (oldSize - 1) >>> level,
            (size - 1) >>> level,
            oldTreeIsComplete ? proof : proof.subList(1, proof.size()))
        .equals(Optional.of(new Roots(oldRoot, root)));
  }

  /** The root over the leaves up to the starting node, and the root over all of them. */
  private record Roots(Hash prefix, Hash whole) {}

  /** Empty if there are more or fewer siblings than the way to the root has. */
  private static Optional<Roots> climb(Hash start, long node, long last, List<Hash> siblings) {
    Hash prefix = start;
    Hash whole = start;
    for (Hash sibling : siblings) {
      if (last == 0) {
        return Optional.empty();
      }
      if ((node & 1) == 1 || node == last) {
        prefix = Hash.ofNode(sibling, prefix);
        whole = Hash.ofNode(sibling, whole);
        int levelsWithoutSibling = Long.numberOfTrailingZeros(node);
        node >>>= levelsWithoutSibling;
        last >>>= levelsWithoutSibling;
      } else {
        whole = Hash.ofNode(whole, sibling);
      }
      node >>>= 1;
      last >>>= 1;
    }
    return last == 0 ? Optional.of(new Roots(prefix, whole)) : Optional.empty();
  }
}
