package org.countersign.core.ledger;

import java.util.ArrayList;
import java.util.List;

/** Stores subtrees as the database does: with the leaf that completes them. */
public final class MemoryTree implements MerkleTree.Store {
  private final Frontier frontier = new Frontier();
  private final List<List<Hash>> completed = new ArrayList<>();

  public void append(Hash leaf) {
    completed.add(frontier.append(leaf));
  }

  public MerkleTree tree() {
    return new MerkleTree(this, completed.size());
  }

  @Override
  public List<Hash> hashes(List<Subtree> subtrees) {
    return subtrees.stream().map(s -> completed.get((int) s.lastLeaf()).get(s.level())).toList();
  }
}
