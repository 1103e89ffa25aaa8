package org.countersign.core.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.MemoryTree;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.witness.Cosigned;

/** A ledger in memory, and its export as lines that a test may change. */
final class SampleExport {
  static final SigningKey KEY = key(0);

  private final MemoryTree store = new MemoryTree();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Hash> tips = new HashMap<>();
  private SigningKey key = KEY;
  private KeyHistory keys;

  SampleExport() {
    add(Chains.AUTHORITY, KeyHistory.CREATED, Map.of("ledger_key", KEY.verifierKey().toString()));
    keys = KeyHistory.start(entries.getFirst().bytes());
  }

  static SigningKey key(int number) {
    byte[] seed = new byte[32];
    seed[0] = (byte) number;
    return SigningKey.fromSeed("countersign/sample", seed);
  }

  /** Adds entries to three tasks in turn. */
  SampleExport grow(int count, String note) {
    for (int i = 0; i < count; i++) {
      add(Chains.task("T-" + entries.size() % 3), "noted", Map.of("note", note));
    }
    return this;
  }

  SampleExport add(String chain, String kind, Map<String, ?> data) {
    Entry entry =
        new Entry.Draft(chain, kind, Instant.EPOCH.plusSeconds(entries.size()), "server", data)
            .sign(entries.size(), tips.get(chain), key);
    entries.add(entry);
    store.append(entry.leafHash());
    tips.put(chain, entry.leafHash());
    return this;
  }

  SampleExport forget(String chain) {
    tips.remove(chain);
    return this;
  }

  SampleExport rotate(SigningKey next) {
    add(
        Chains.AUTHORITY,
        KeyHistory.ROTATED,
        keys.rotation(entries.size(), tips.get(Chains.AUTHORITY), next));
    keys = keys.after(entries.getLast());
    return signWith(next);
  }

  SampleExport signWith(SigningKey next) {
    key = next;
    return this;
  }

  String checkpoint() {
    return new Checkpoint(entries.size(), root()).sign(key);
  }

  Hash root() {
    return tree().root();
  }

  MerkleTree tree() {
    return store.tree();
  }

  String text(Cosigned... cosigned) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ExportFile.writeHeader(out, checkpoint(), List.of(cosigned));
      for (Entry entry : entries) {
        ExportFile.writeEntry(out, entry.bytes());
      }
      return out.toString(UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The header is at 0, and so entry N at N + 1. */
  String changed(Consumer<List<String>> change) {
    List<String> lines = new ArrayList<>(text().lines().toList());
    change.accept(lines);
    return String.join("\n", lines) + "\n";
  }
}
