package org.countersign.core.ledger;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The right edge of a Merkle tree: all that is needed to append to it and to know its root. */
public final class Frontier {
  private final List<Hash> edge;
  private long size;
  private @Nullable Hash root;

  public Frontier() {
    this(0, List.of());
  }

  Frontier(long size, List<Hash> edge) {
    this.size = size;
    this.edge = new ArrayList<>(edge);
  }

  /** Appends a leaf, and returns the hashes of the subtrees that end with it, by level. */
  public List<Hash> append(Hash leaf) {
    List<Hash> completed = new ArrayList<>(List.of(leaf));
    for (long carry = size; (carry & 1) == 1; carry >>>= 1) {
      completed.add(Hash.ofNode(edge.removeLast(), completed.getLast()));
    }
    edge.add(completed.getLast());
    size++;
    root = null;
    return completed;
  }

  public Frontier copy() {
    Frontier copy = new Frontier(size, edge);
    copy.root = root;
    return copy;
  }

  public long size() {
    return size;
  }

  public Hash root() {
    if (root == null) {
      root = join(edge);
    }
    return root;
  }

  /** The hash of the node made of these complete subtrees, widest first. */
  static Hash join(List<Hash> subtrees) {
    return subtrees.reversed().stream()
        .reduce((right, left) -> Hash.ofNode(left, right))
        .orElse(Hash.EMPTY_TREE);
  }
}
