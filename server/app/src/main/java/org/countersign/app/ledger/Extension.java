package org.countersign.app.ledger;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/** Entries that follow a verified ledger, and that nobody else sees until they are adopted. */
final class Extension {
  private final Frontier frontier;
  private final Map<String, Tip> shared;
  private final Map<String, Tip> own = new HashMap<>();
  private @Nullable KeyHistory keys;
  private @Nullable Hash last;

  /** Of the empty ledger. */
  Extension() {
    frontier = new Frontier();
    shared = new ConcurrentHashMap<>();
  }

  Extension(Verified base) {
    frontier = base.frontier().copy();
    shared = base.tips();
    keys = base.keys();
    last = base.last();
  }

  long size() {
    return frontier.size();
  }

  Checkpoint checkpoint() {
    return new Checkpoint(frontier.size(), frontier.root());
  }

  KeyHistory keys() {
    return Objects.requireNonNull(keys, "The ledger has no entry.");
  }

  Optional<Tip> tip(String chain) {
    return Optional.ofNullable(own.getOrDefault(chain, shared.get(chain)));
  }

  /** Takes the next entry, and returns the hashes that are stored with it. */
  byte[] add(Entry entry) {
    if (!entry.previous().equals(tip(entry.chain()).map(tip -> tip.hash().hex()))) {
      throw new Unverifiable(
          "Entry " + entry.index() + " does not follow the one before it in its chain.");
    }
    keys = keys == null ? KeyHistory.start(entry.bytes()) : keys.after(entry);
    last = entry.leafHash();
    own.put(entry.chain(), Tip.of(entry));
    List<Hash> subtrees = frontier.append(last);
    ByteBuffer hashes = ByteBuffer.allocate(subtrees.size() * Hash.BYTES);
    subtrees.forEach(hash -> hashes.put(hash.bytes()));
    return hashes.array();
  }

  /** Only once the entries are known to be committed. */
  Verified adopt() {
    shared.putAll(own);
    return new Verified(frontier.copy(), Objects.requireNonNull(last), keys(), shared);
  }
}
