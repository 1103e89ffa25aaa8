package org.countersign.app.team;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.keys.KeySources;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.PublishedLedger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.browse.KeyList;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.request.Changed;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** Rotates and revokes a team's ledger keys. */
@Service
public final class KeyChanges {
  private static final String SOURCE = "source";

  private final Database database;
  private final Decisions decisions;
  private final Requests requests;
  private final Ledger ledger;
  private final TeamKeys keys;
  private final KeySources sources;

  @Inject
  KeyChanges(
      Database database,
      Decisions decisions,
      Requests requests,
      Ledger ledger,
      TeamKeys keys,
      KeySources sources) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
    this.ledger = ledger;
    this.keys = keys;
    this.sources = sources;
  }

  public KeyList list(Caller caller, String team) {
    return database.call(
        caller.organisation(), tx -> list(tx, Access.team(tx, caller, team), caller));
  }

  /** The lines of the file that an auditor gives to {@code verify}. */
  public List<String> trusted(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx -> {
          PublishedLedger published = ledger.published(tx, Access.team(tx, caller, team));
          List<KeyHistory.Key> all = published.keys().keys();
          // A key may have signed the evidence of any merge before its successor's first entry.
          long below = 0;
          for (int i = 1; i < all.size(); i++) {
            below = all.get(i - 1).revoked() ? all.get(i).firstIndex() : below;
          }
          List<Hash> merges = below == 0 ? List.of() : published.hashesOf("merged", below);
          return TrustedKeys.of(published.keys(), merges).lines();
        });
  }

  /** To the key of the source of this name, or without one to a key that the server makes. */
  public Changed rotate(Caller caller, String teamName, @Nullable String typedSource) {
    String named = Words.optional(typedSource, "source", 200);
    String source = named.isEmpty() ? null : named;
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
          // Tried now, so that nobody is asked to approve what cannot work.
          next(team, source);
          return requests.change(team, caller, new Terms.Rotation(source), Map.of());
        });
  }

  /** Says that a retired key may be in other hands. It narrows, and so needs no approval. */
  public KeyList revoke(Caller caller, String teamName, String id, String reason) {
    Map<String, String> texts = Requests.reason(reason);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
          VerifierKey key = retired(team.ledger().keys(), id.strip());
          team.ledger()
              .append(
                  Chains.AUTHORITY,
                  KeyHistory.REVOKED,
                  caller.actor(),
                  KeyHistory.revocation(key),
                  texts);
          return list(tx, team.id(), caller);
        });
  }

  void onDecision(@Observes Decided decided) {
    if (decided.approved() && decided.request().terms() instanceof Terms.Rotation(var source)) {
      LockedTeam team = decided.team();
      SigningKey next = next(team, source);
      Map<String, String> data = new HashMap<>(Map.of("request", decided.request().id()));
      if (source != null) {
        data.put(SOURCE, source);
      }
      team.ledger().rotate(decided.request().approval().orElseThrow().actor(), next, data);
      keys.replaceLedgerKey(team.tx(), team.id(), next, source);
    }
  }

  private SigningKey next(LockedTeam team, @Nullable String source) {
    KeyHistory history = team.ledger().keys();
    String origin = history.current().name();
    if (source != null) {
      KeySources.requireAmong(sourcesOf(team.tx()), source);
    }
    SigningKey next = source == null ? SigningKey.generate(origin) : sources.open(source, origin);
    String id = next.verifierKey().id();
    if (history.keys().stream().anyMatch(used -> used.key().id().equals(id))) {
      throw Refusal.refused(
          "key-used",
          "The key %s signs this ledger, or has done so.".formatted(id),
          "Rotate to a source that holds a new key, or name none and the server makes one.");
    }
    return next;
  }

  private static VerifierKey retired(KeyHistory history, String id) {
    KeyHistory.Key found =
        history.keys().stream()
            .filter(key -> key.key().id().equalsIgnoreCase(id) || key.key().toString().equals(id))
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "key-unknown",
                    "The ledger has no key %s.".formatted(Printable.quoted(id)),
                    "Give its eight hex digits, as `countersign ledger key list` prints them."));
    if (found.key().equals(history.current())) {
      throw Refusal.refused(
          "key-current",
          "The key %s still signs the ledger.".formatted(found.key().id()),
          "Retire it first, with `countersign ledger key rotate`.");
    }
    if (found.revoked()) {
      throw Refusal.refused(
          "key-revoked",
          "The key %s is already revoked.".formatted(found.key().id()),
          "`countersign ledger key --all` prints the file that tells auditors.");
    }
    return found.key();
  }

  private KeyList list(Tx tx, TeamId team, Caller caller) {
    KeyHistory history = ledger.keys(tx, team);
    Map<Long, RecordedEntry> entries =
        ledger.chain(tx, team, Chains.AUTHORITY).stream()
            .collect(Collectors.toMap(RecordedEntry::index, entry -> entry));
    List<KeyList.Key> views = new ArrayList<>();
    for (KeyHistory.Key key : history.keys().reversed()) {
      RecordedEntry entry = Objects.requireNonNull(entries.get(Math.max(0, key.firstIndex() - 1)));
      KeyList.State past = key.revoked() ? KeyList.State.REVOKED : KeyList.State.RETIRED;
      views.add(
          new KeyList.Key(
              key.key().id(),
              key.key().toString(),
              views.isEmpty() ? KeyList.State.CURRENT : past,
              entry.index(),
              entry.time(),
              entry.data().path(SOURCE).stringValue(null)));
    }
    boolean admin =
        decisions
            .decide(decisions.standing(tx, team), caller.actor(), new Act.Hold(TeamRole.ADMIN))
            .isEmpty();
    return new KeyList(views, admin ? sourcesOf(tx) : List.of(), admin);
  }

  private List<String> sourcesOf(Tx tx) {
    return sources.namesFor(tx.organisation(), Operators.areAtHome(tx));
  }
}
