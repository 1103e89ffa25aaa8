package org.countersign.core.ledger;

import java.util.ArrayList;
import java.util.List;

/**
 * The 2<sup>level</sup> leaves that end with {@code lastLeaf}. Once that leaf is appended their
 * hash never changes, so it can be stored with it.
 */
public record Subtree(long lastLeaf, int level) {
  /** The complete subtrees that make up the node over leaves {@code from} to {@code to - 1}. */
  static List<Subtree> covering(long from, long to) {
    List<Subtree> subtrees = new ArrayList<>();
    for (long at = from; at < to; ) {
      long width = Long.highestOneBit(to - at);
      at += width;
      subtrees.add(new Subtree(at - 1, Long.numberOfTrailingZeros(width)));
    }
    return subtrees;
  }
}
