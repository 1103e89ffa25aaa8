package org.countersign.cli.evidence;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.evidence.EvidenceFile;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;

/** A team's ledger in memory, which records merges of real commits and writes their evidence. */
final class SignedMerges {
  private static final String PERSON = "person:00000000-0000-4000-8000-000000000001";

  private final SigningKey key;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Hash> tips = new HashMap<>();
  private final Frontier frontier = new Frontier();
  private final List<List<Hash>> subtrees = new ArrayList<>();

  SignedMerges(String team) {
    key = SigningKey.generate("countersign/" + team);
    add(Chains.AUTHORITY, "key-created", PERSON, Map.of("ledger_key", key()));
    add(
        Chains.AUTHORITY,
        "roster-changed",
        PERSON,
        Map.of("person", PERSON, "roles", List.of("admin", "approver")));
  }

  String key() {
    return key.verifierKey().toString();
  }

  String evidence(String base, String head, String commit) {
    String id = "T-" + entries.size();
    String task = Chains.task(id);
    String mode = commit.equals(head) ? "branch" : "merge";
    add(
        task,
        "task-submitted",
        PERSON,
        Map.of("task", id, "repository", "app", "reviews_needed", 1));
    add(task, "work-done", "bot:coder", Map.of("commit", head, "base", base, "bot", "coder"));
    add(
        task,
        "gate",
        "server",
        Map.of("commit", head, "green", true, "gate_files_changed", List.of()));
    add(
        task,
        "review",
        "bot:checker",
        Map.of("commit", head, "bot", "checker", "verdict", "approve"));
    add(task, "approved", PERSON, Map.of("commit", head));
    Map<String, String> merged = Map.of("commit", commit, "branch", "trunk", "mode", mode);
    Map<String, String> authorised = new HashMap<>(merged);
    authorised.putAll(Map.of("head", head, "base", base));
    authorised.put("task_tip", tips.get(task).hex());
    authorised.put("authority_tip", tips.get(Chains.AUTHORITY).hex());
    add(task, "merge-authorised", "server", authorised);
    add(task, "merged", "server", merged);
    MerkleTree tree =
        new MerkleTree(
            wanted ->
                wanted.stream().map(s -> subtrees.get((int) s.lastLeaf()).get(s.level())).toList(),
            entries.size());
    return new EvidenceFile(
            "payments", id, chain(task), chain(Chains.AUTHORITY), _ -> Optional.empty())
        .write(new Checkpoint(tree.size(), tree.root()).sign(key), tree::inclusionProof, key);
  }

  private List<Entry> chain(String chain) {
    return entries.stream().filter(entry -> entry.chain().equals(chain)).toList();
  }

  private void add(String chain, String kind, String actor, Map<String, ?> data) {
    Instant time = Instant.parse("2030-01-02T03:04:00.500Z").plusSeconds(entries.size());
    Entry entry =
        new Entry.Draft(chain, kind, time, actor, data).sign(entries.size(), tips.get(chain), key);
    entries.add(entry);
    subtrees.add(frontier.append(entry.leafHash()));
    tips.put(chain, entry.leafHash());
  }
}
