package org.countersign.app.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.countersign.app.Service;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/**
 * The teams' ledgers. A checkpoint is kept outside the database after each commit. If a crash loses
 * that step, the next holder of the lock makes up for it before anything else is decided, so at
 * most one transaction is ever without one.
 */
@Service
public final class Ledger {
  private final TeamKeys keys;
  private final KeptCheckpoints checkpoints;
  private final Clock clock;

  /** The locks that each transaction holds, so that it can ask again and get the same head. */
  private final Map<Tx, Map<TeamId, Head>> locks = Collections.synchronizedMap(new WeakHashMap<>());

  @Inject
  public Ledger(TeamKeys keys, Home home, Clock clock) {
    this.keys = keys;
    this.checkpoints = new KeptCheckpoints(home.checkpoints());
    this.clock = clock;
  }

  /** Gives a new team its keys and its ledger. The transaction then holds the team's lock. */
  public void create(Tx tx, TeamId team, String actor) {
    keys.create(tx, team, "countersign/" + team.team());
    LedgerRows.insertHead(tx, team.team(), clock.instant());
    SigningKey key = keys.ledgerKey(tx, team);
    hold(tx, team, new Head(key, new Frontier()));
    lock(tx, team)
        .append(
            Chains.AUTHORITY,
            "key-created",
            actor,
            Map.of(
                "ledger_key", key.verifierKey().toString(),
                "commit_key", keys.commitPublicKey(tx, team)));
  }

  /**
   * Takes the team's lock, under which every decision is made, until the transaction ends. Refuses
   * with {@code ledger-rolled-back} if the database does not hold what the kept checkpoint covers.
   */
  public LockedLedger lock(Tx tx, TeamId team) {
    Head head = held(tx, team).orElse(null);
    if (head == null) {
      if (!LedgerRows.lockHead(tx, team.team())) {
        throw rolledBack(team, "The ledger's head is missing.");
      }
      head = readAndKeep(tx, team);
      hold(tx, team, head);
    }
    return new LockedLedger(rows(tx, team, head.key()), head, clock);
  }

  /**
   * A chain from its first entry on. Needs no lock. Refuses with {@code ledger-altered} if an entry
   * or a text is not what the server wrote.
   */
  public List<RecordedEntry> chain(Tx tx, TeamId team, String chain) {
    Head head = held(tx, team).orElseGet(() -> read(tx, team).head());
    LedgerRows rows = rows(tx, team, head.key());
    List<Entry> entries = head.chain(rows, chain);
    Map<Long, List<LedgerRows.Text>> texts =
        rows.texts(entries).stream().collect(groupingBy(LedgerRows.Text::leaf));
    return Head.believed(() ->
        entries.stream()
            .map(entry -> recorded(entry, texts.getOrDefault(entry.index(), List.of())))
            .toList());
  }

  /** The leaf hash, in hex, of the last entry of a chain that has one. Needs no lock. */
  public String tip(Tx tx, TeamId team, String chain) {
    Head head = held(tx, team).orElseGet(() -> read(tx, team).head());
    return head.chain(rows(tx, team, head.key()), chain).getLast().leafHash().hex();
  }

  /** For proofs. Needs no lock. */
  public PublishedLedger published(Tx tx, TeamId team) {
    Head head = held(tx, team).orElseGet(() -> readAndKeep(tx, team));
    return new PublishedLedger(rows(tx, team, head.key()), head);
  }

  public VerifierKey verifierKey(Tx tx, TeamId team) {
    return keys.ledgerKey(tx, team).verifierKey();
  }

  private Optional<Head> held(Tx tx, TeamId team) {
    return Optional.ofNullable(locks.getOrDefault(tx, Map.of()).get(team));
  }

  private void hold(Tx tx, TeamId team, Head head) {
    locks.computeIfAbsent(tx, _ -> new HashMap<>()).put(team, head);
    tx.afterCommit(() -> {
      if (head.size() > head.committed().size()) {
        checkpoints.advance(team.team(), head.current(), head.key());
      }
    });
  }

  private record Reading(Head head, long keptSize) {}

  /** The file is read first: it is written after the commit, so the rows are then no older. */
  private Reading read(Tx tx, TeamId team) {
    SigningKey key = keys.ledgerKey(tx, team);
    LedgerRows rows = rows(tx, team, key);
    Frontier kept =
        checkpoints
            .read(team.team(), key.verifierKey())
            .map(checkpoint -> frontierAt(checkpoint, rows, team))
            .orElseGet(Frontier::new);
    long keptSize = kept.size();
    return new Reading(Head.believed(() -> Head.after(kept, rows, key)), keptSize);
  }

  private Head readAndKeep(Tx tx, TeamId team) {
    Reading reading = read(tx, team);
    Head head = reading.head();
    if (head.size() > reading.keptSize()) {
      checkpoints.advance(team.team(), head.committed(), head.key());
    }
    return head;
  }

  private Frontier frontierAt(Checkpoint checkpoint, LedgerRows rows, TeamId team) {
    String covers = "The checkpoint covers " + checkpoint.size() + " entries. ";
    try {
      Frontier frontier = new MerkleTree(rows, checkpoint.size()).frontier();
      if (!frontier.root().equals(checkpoint.root())) {
        throw rolledBack(team, covers + "The database holds others in their place.");
      }
      return frontier;
    } catch (Unverifiable e) {
      throw rolledBack(team, covers + e.getMessage());
    }
  }

  private Refusal rolledBack(TeamId team, String finding) {
    return Refusal.refused(
        "ledger-rolled-back",
        "The team's ledger in the database is not the one that %s vouches for. %s"
            .formatted(checkpoints.file(team.team()), finding),
        "Restore a database that holds these entries. To go on without them, an operator moves"
            + " that file out of the home; checkpoints and evidence that were handed out will then"
            + " show that the ledger forked.");
  }

  private static LedgerRows rows(Tx tx, TeamId team, SigningKey key) {
    return new LedgerRows(tx, team.team(), key.verifierKey());
  }

  private static RecordedEntry recorded(Entry entry, List<LedgerRows.Text> stored) {
    Map<String, String> texts = new HashMap<>();
    for (LedgerRows.Text text : stored) {
      String digest = entry.data().path(text.name()).stringValue("");
      if (!SaltedDigest.matches(digest, text.salt(), text.content())) {
        throw new Unverifiable("A text of entry " + entry.index() + " does not match its digest.");
      }
      texts.put(text.name(), new String(text.content(), UTF_8));
    }
    return new RecordedEntry(
        entry.index(), entry.kind(), entry.actor(), entry.time(), entry.data(), Map.copyOf(texts));
  }
}
