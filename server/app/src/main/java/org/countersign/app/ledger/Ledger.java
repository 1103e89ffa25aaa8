package org.countersign.app.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.Service;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/**
 * The teams' ledgers. A checkpoint is kept outside the database after each commit. If a crash loses
 * that step, the next holder of the lock makes up for it before its own commit, so at most one
 * transaction is ever without one.
 */
@Service
public final class Ledger {
  private static final long NO_HEAD = -1;

  private final TeamKeys keys;
  private final KeptCheckpoints checkpoints;
  private final Clock clock;
  private final Map<TeamId, KnownLedger> known = new ConcurrentHashMap<>();

  @Inject
  public Ledger(TeamKeys keys, KeptCheckpoints checkpoints, Clock clock) {
    this.keys = keys;
    this.checkpoints = checkpoints;
    this.clock = clock;
  }

  /** Gives a new team its keys and its ledger. The transaction then holds the team's lock. */
  public void create(Tx tx, TeamId team, String actor) {
    keys.create(tx, team, "countersign/" + team.team());
    LedgerRows rows = new LedgerRows(tx, team.team());
    rows.insertHead(clock.instant());
    SigningKey key = keys.ledgerKey(tx, team);
    hold(tx, team, new Head(known(team), rows, key));
    lock(tx, team)
        .append(
            Chains.AUTHORITY,
            KeyHistory.CREATED,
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
      LedgerRows rows = new LedgerRows(tx, team.team());
      long disturbances =
          rows.lock()
              .orElseThrow(
                  () -> checkpoints.rolledBack(team.team(), "The ledger's head is missing."));
      KnownLedger.Reading reading = known(team).read(rows, disturbances);
      head = new Head(known(team), rows, reading.ledger());
      if (reading.note().isEmpty()) {
        // Most often the last holder is still flushing it, which this work need not wait for.
        Head behind = head;
        tx.beforeCommit(() -> catchUp(team, behind));
      }
      hold(tx, team, head);
    }
    return new LockedLedger(head, clock);
  }

  /**
   * A chain from its first entry on. Needs no lock. Refuses with {@code ledger-altered} if an entry
   * or a text is not what the server wrote.
   */
  public List<RecordedEntry> chain(Tx tx, TeamId team, String chain) {
    Head head = head(tx, team);
    List<Entry> entries = head.chain(chain);
    Map<Long, List<LedgerRows.Text>> texts =
        head.rows().texts(entries).stream().collect(groupingBy(LedgerRows.Text::leaf));
    return Head.believed(() ->
        entries.stream()
            .map(entry -> recorded(entry, texts.getOrDefault(entry.index(), List.of())))
            .toList());
  }

  /** With it, whoever has that text can see that the entry names it. Empty once it is erased. */
  public Optional<byte[]> salt(Tx tx, TeamId team, RecordedEntry entry, String text) {
    return tx.first(
        "select salt from ledger_text where team_id = ? and leaf = ? and name = ?",
        row -> row.getBytes(1),
        team.team(),
        entry.index(),
        text);
  }

  /**
   * The leaf hash, in hex, of the last entry of a chain that has one. Needs no lock, and costs the
   * same for a chain of any length.
   */
  public String tip(Tx tx, TeamId team, String chain) {
    return head(tx, team).tip(chain).hex();
  }

  /** Needs no lock. */
  public KeyHistory keys(Tx tx, TeamId team) {
    return head(tx, team).keys();
  }

  /** For proofs. Needs no lock. */
  public PublishedLedger published(Tx tx, TeamId team) {
    Head held = held(tx, team).orElse(null);
    if (held != null) {
      return new PublishedLedger(held, keep(team, held));
    }
    LedgerRows rows = new LedgerRows(tx, team.team());
    KnownLedger.Reading reading = read(rows, team);
    Head head = new Head(known(team), rows, reading.ledger());
    return new PublishedLedger(head, reading.note().orElseGet(() -> keep(team, head)));
  }

  /** The newest key that the entries name, or while they cannot be read the one that is held. */
  public VerifierKey currentKey(Tx tx, TeamId team) {
    try {
      return keys(tx, team).current();
    } catch (Refusal stopped) {
      return verifierKey(tx, team);
    }
  }

  /** The key that the server holds. It answers whatever state the ledger's rows are in. */
  public VerifierKey verifierKey(Tx tx, TeamId team) {
    return keys.ledgerKey(tx, team).verifierKey();
  }

  private KnownLedger known(TeamId team) {
    return known.computeIfAbsent(team, _ -> new KnownLedger(team, keys, checkpoints));
  }

  private Head head(Tx tx, TeamId team) {
    LedgerRows rows = new LedgerRows(tx, team.team());
    return held(tx, team).orElseGet(() -> new Head(known(team), rows, read(rows, team).ledger()));
  }

  private KnownLedger.Reading read(LedgerRows rows, TeamId team) {
    return known(team).read(rows, rows.disturbances().orElse(NO_HEAD));
  }

  private void catchUp(TeamId team, Head head) {
    if (!checkpoints.covers(team.team(), head.committed().size())) {
      keep(team, head);
    }
  }

  private String keep(TeamId team, Head head) {
    return known(team).keep(head.committed().checkpoint(), head.committedKey());
  }

  /** A transaction that holds a lock can ask again, and gets the same head. */
  private static Optional<Head> held(Tx tx, TeamId team) {
    return tx.held(team, Head.class);
  }

  private static void hold(Tx tx, TeamId team, Head head) {
    tx.hold(team, head);
    tx.afterCommit(head::keep);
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
