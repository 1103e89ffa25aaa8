package org.countersign.core.evidence;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.countersign.core.CommitId;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Entries;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.MemoryTree;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.witness.Cosigned;

/** A ledger in memory, in which a test tells any story with the right key. */
final class SampleLedger {
  static final SigningKey KEY = SigningKey.fromSeed("countersign/sample", new byte[32]);
  static final String TASK = Chains.task("1");
  static final String PERSON = "person:00000000-0000-4000-8000-000000000001";
  static final CommitId BASE = new CommitId("b".repeat(40));
  static final CommitId HEAD = new CommitId("a".repeat(40));
  static final CommitId MERGE = new CommitId("c".repeat(40));
  static final CommitId OTHER = new CommitId("d".repeat(40));

  final Map<String, String> names = new HashMap<>();
  private final MemoryTree store = new MemoryTree();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Hash> tips = new HashMap<>();

  private SigningKey key = KEY;

  SampleLedger(int reviewsNeeded) {
    this(reviewsNeeded, KEY.verifierKey());
  }

  SampleLedger(int reviewsNeeded, VerifierKey created) {
    this(reviewsNeeded, created, Map.of());
  }

  SampleLedger(int reviewsNeeded, VerifierKey created, Map<String, ?> alsoSubmitted) {
    add(Chains.AUTHORITY, "key-created", PERSON, Map.of("ledger_key", created.toString()));
    record(PERSON, new Act.Enact(new Terms.Roles(PERSON, List.of(TeamRole.values())), null));
    add(Chains.task("2"), "task-submitted", PERSON, Map.of());
    Map<String, Object> submitted = new HashMap<>(alsoSubmitted);
    submitted.putAll(Map.of("task", "1", "repository", "app", "reviews_needed", reviewsNeeded));
    add(TASK, "task-submitted", PERSON, submitted);
  }

  static SampleLedger approved() {
    return new SampleLedger(1).work(HEAD).gate(HEAD, true).review(HEAD).approve(HEAD);
  }

  SampleLedger add(String chain, String kind, String actor, Map<String, ?> data) {
    Instant time = Instant.parse("2030-01-02T03:04:00.500Z").plusSeconds(entries.size());
    Entry entry =
        new Entry.Draft(chain, kind, time, actor, data).sign(entries.size(), tips.get(chain), key);
    entries.add(entry);
    store.append(entry.leafHash());
    tips.put(chain, entry.leafHash());
    return this;
  }

  SampleLedger record(String actor, Act.Recorded act) {
    return add(Chains.AUTHORITY, Entries.kindOf(act), actor, Entries.dataOf(act));
  }

  SampleLedger rotate(SigningKey next) {
    add(Chains.AUTHORITY, KeyHistory.ROTATED, PERSON, rotation(next));
    return signWith(next);
  }

  Map<String, String> rotation(SigningKey next) {
    return keys().rotation(entries.size(), tips.get(Chains.AUTHORITY), next);
  }

  SampleLedger signWith(SigningKey next) {
    key = next;
    return this;
  }

  SampleLedger revoke(SigningKey old) {
    return add(
        Chains.AUTHORITY, KeyHistory.REVOKED, PERSON, KeyHistory.revocation(old.verifierKey()));
  }

  KeyHistory keys() {
    KeyHistory keys = KeyHistory.start(entries.getFirst().bytes());
    for (Entry entry : entries.subList(1, entries.size())) {
      keys = keys.after(entry);
    }
    return keys;
  }

  SampleLedger work(CommitId commit) {
    return add(
        TASK, "work-done", "bot:coder", Map.of("commit", commit, "base", BASE, "bot", "coder"));
  }

  SampleLedger gate(CommitId commit, Object green, String... gateFiles) {
    return add(
        TASK,
        "gate",
        "server",
        Map.of("commit", commit, "green", green, "gate_files_changed", List.of(gateFiles)));
  }

  SampleLedger review(CommitId commit) {
    return review(commit, "checker", "approve");
  }

  SampleLedger review(CommitId commit, String bot, String verdict) {
    return add(
        TASK, "review", "bot:" + bot, Map.of("commit", commit, "bot", bot, "verdict", verdict));
  }

  SampleLedger approve(CommitId commit) {
    return add(TASK, "approved", PERSON, Map.of("commit", commit));
  }

  SampleLedger authorise(Map<String, ?> changes) {
    Map<String, Object> data =
        new HashMap<>(
            Map.of("commit", MERGE, "head", HEAD, "base", BASE, "branch", "main", "mode", "merge"));
    data.put("task_tip", tips.get(TASK).hex());
    data.put("authority_tip", tips.get(Chains.AUTHORITY).hex());
    data.putAll(changes);
    return add(TASK, "merge-authorised", "server", data);
  }

  SampleLedger merged(Map<String, ?> changes) {
    Map<String, Object> data =
        new HashMap<>(Map.of("commit", MERGE, "branch", "main", "mode", "merge"));
    data.putAll(changes);
    return add(TASK, "merged", "server", data);
  }

  SampleLedger merge() {
    return authorise(Map.of()).merged(Map.of());
  }

  List<Entry> chain(String chain) {
    return entries.stream().filter(entry -> entry.chain().equals(chain)).toList();
  }

  String checkpoint() {
    return new Checkpoint(entries.size(), store.tree().root()).sign(key);
  }

  MerkleTree tree() {
    return store.tree();
  }

  String evidence(Cosigned... cosigned) {
    return new EvidenceFile(
            "payments",
            "1",
            chain(TASK),
            chain(Chains.AUTHORITY),
            actor -> Optional.ofNullable(names.get(actor)))
        .write(checkpoint(), store.tree()::inclusionProof, key, List.of(cosigned));
  }

  /** Evidence that is signed and proved throughout, over whichever entries the signer picks. */
  String forged(CommitId subject, UnaryOperator<List<Entry>> pick) {
    List<Entry> picked = pick.apply(entries.stream().filter(e -> e.index() != 2).toList());
    Statement statement =
        new Statement(
            subject.hex(),
            "app",
            "payments",
            "1",
            Sha256.hex(checkpoint()),
            picked.stream().map(Statement.Listed::of).toList(),
            names,
            List.of("Anything."));
    return EvidenceFile.assemble(statement, checkpoint(), picked, store.tree()::inclusionProof, key)
        .toPrettyString();
  }
}
