package org.countersign.core.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The RFC 6962 tree over the first {@code size} leaves of a store. Each answer takes one read of
 * O(log n) subtrees.
 */
public record MerkleTree(Store store, long size) {
  /** Holds what {@link Frontier#append} returned. */
  @FunctionalInterface
  public interface Store {
    /** The hashes of these subtrees, in the same order. */
    List<Hash> hashes(List<Subtree> subtrees);
  }

  /** The tree as it was with this many leaves. */
  public MerkleTree first(long leaves) {
    Objects.checkIndex(leaves, size + 1);
    return new MerkleTree(store, leaves);
  }

  public Frontier frontier() {
    return new Frontier(size, store.hashes(Subtree.covering(0, size)));
  }

  public Hash root() {
    return frontier().root();
  }

  public List<Hash> inclusionProof(long index) {
    Objects.checkIndex(index, size);
    List<List<Subtree>> nodes = new ArrayList<>();
    Span span = new Span(0, size);
    while (span.to - span.from > 1) {
      span = span.descendTowards(index, nodes);
    }
    return hashesOf(nodes.reversed());
  }

  /** Proves that this tree extends the one of {@code oldSize} leaves, which is 1 or more. */
  public List<Hash> consistencyProof(long oldSize) {
    Objects.checkIndex(oldSize - 1, size);
    List<List<Subtree>> nodes = new ArrayList<>();
    Span span = new Span(0, size);
    while (span.to != oldSize) {
      span = span.descendTowards(oldSize - 1, nodes);
    }
    if (span.from != 0) {
      nodes.add(Subtree.covering(span.from, span.to));
    }
    return hashesOf(nodes.reversed());
  }

  private List<Hash> hashesOf(List<List<Subtree>> nodes) {
    List<Hash> stored = store.hashes(nodes.stream().flatMap(List::stream).toList());
    List<Hash> hashes = new ArrayList<>();
    int at = 0;
    for (List<Subtree> node : nodes) {
      hashes.add(Frontier.join(stored.subList(at, at + node.size())));
      at += node.size();
    }
    return hashes;
  }

  private record Span(long from, long to) {
    /** The half that holds the leaf. The other half is added to {@code siblings}. */
    Span descendTowards(long leaf, List<List<Subtree>> siblings) {
      long split = from + Long.highestOneBit(to - from - 1);
      siblings.add(leaf < split ? Subtree.covering(split, to) : Subtree.covering(from, split));
      return leaf < split ? new Span(from, split) : new Span(split, to);
    }
  }
}
