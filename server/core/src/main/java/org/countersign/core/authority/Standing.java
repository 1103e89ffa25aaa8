package org.countersign.core.authority;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.countersign.core.Refusal;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/**
 * What a team's authority chain adds up to: its roster, rules, halts and requests. Decisions rest
 * on this alone, and never on a table. It does not change once it has been handed out.
 */
public final class Standing {
  public static final Standing EMPTY = new Standing();

  private final Map<String, Halt> halts = new LinkedHashMap<>();
  private final Map<String, Request> requests = new LinkedHashMap<>();
  private final Map<String, Exemption> exemptions = new LinkedHashMap<>();
  private final Map<String, String> peers = new TreeMap<>();
  private String origin = "";
  private Roster roster = Roster.EMPTY;
  private Rules rules = Rules.DEFAULT;
  private @Nullable String policy;

  private Standing() {}

  /** The standing after these further entries, which are taken as rightly decided. */
  public Standing after(List<? extends org.countersign.core.ledger.Act> entries) {
    Standing next = new Standing();
    next.halts.putAll(halts);
    next.requests.putAll(requests);
    next.exemptions.putAll(exemptions);
    next.peers.putAll(peers);
    next.origin = origin;
    next.roster = roster;
    next.rules = rules;
    next.policy = policy;
    entries.forEach(next::take);
    return next;
  }

  /**
   * Like {@link #after}, but decides each entry again, and throws Unverifiable if it had no leave.
   */
  public Standing afterJudging(List<? extends org.countersign.core.ledger.Act> chain) {
    Standing standing = after(List.of());
    for (var entry : chain) {
      Optional<Refusal> refusal;
      try {
        refusal =
            Entries.read(entry)
                .flatMap(act -> Authority.decide(standing, entry.actor(), act, entry.time()));
        if (refusal.isEmpty()) {
          standing.take(entry);
        }
      } catch (Unverifiable e) {
        throw e;
      } catch (RuntimeException e) {
        throw new Unverifiable(
            "Entry %d lacks what its kind must hold.".formatted(entry.index()), e);
      }
      if (refusal.isPresent()) {
        throw new Unverifiable(
            "Entry %d (%s) was against the rules. %s"
                .formatted(entry.index(), entry.kind(), refusal.get().reason()));
      }
    }
    return standing;
  }

  /** The ledger's name. */
  public String origin() {
    return origin;
  }

  public Roster roster() {
    return roster;
  }

  public Rules rules() {
    return rules;
  }

  /** The digest of the policy, once there is one. */
  public @Nullable String policy() {
    return policy;
  }

  /** The digest of each peer's keys and terms, by its name. */
  public Map<String, String> peers() {
    return Collections.unmodifiableMap(peers);
  }

  /** Oldest first. */
  public List<Halt> halts() {
    return List.copyOf(halts.values());
  }

  public Optional<Halt> halt(String id) {
    return Optional.ofNullable(halts.get(id));
  }

  public List<Halt> openHalts() {
    return halts.values().stream().filter(Halt::isOpen).toList();
  }

  /** The open halts that cover the subject. */
  public List<Halt> haltsOn(Subject subject) {
    return halts.values().stream().filter(halt -> halt.isOpen() && halt.covers(subject)).toList();
  }

  /** Oldest first. */
  public List<Request> requests() {
    return List.copyOf(requests.values());
  }

  public Optional<Request> request(String id) {
    return Optional.ofNullable(requests.get(id));
  }

  /** Oldest first. */
  public List<Exemption> exemptions() {
    return List.copyOf(exemptions.values());
  }

  public Optional<Exemption> exemption(String id) {
    return Optional.ofNullable(exemptions.get(id));
  }

  /** For each fingerprint that is exempt, the id of the oldest exemption in force that names it. */
  public Map<String, String> exempted() {
    Map<String, String> ids = new HashMap<>();
    exemptions.values().stream()
        .filter(Exemption::isInForce)
        .forEach(each ->
            each.granted().act().fingerprints().forEach(one -> ids.putIfAbsent(one, each.id())));
    return ids;
  }

  public int openRelaxations(Instant now) {
    return (int)
        requests.values().stream().filter(request -> request.state(now).isOpenRelaxation()).count();
  }

  private void take(org.countersign.core.ledger.Act entry) {
    if (entry.kind().equals("key-created")) {
      origin = entry.data().path("ledger_key").asString("").split("\\+", 2)[0];
    }
    switch (Entries.read(entry).orElse(null)) {
      case null -> {}
      case Act.RaiseHalt raise -> halts.put(raise.id(), new Halt(new Step<>(raise, entry), null));
      case Act.RetractHalt retract ->
          halts.computeIfPresent(
              retract.id(), (_, halt) -> new Halt(halt.raised(), new Step<>(retract, entry)));
      case Act.Exempt exempt ->
          exemptions.put(exempt.id(), new Exemption(new Step<>(exempt, entry), null));
      case Act.RevokeExemption revoke ->
          exemptions.computeIfPresent(
              revoke.id(), (_, one) -> new Exemption(one.granted(), new Step<>(revoke, entry)));
      case Act.Ask ask -> requests.put(ask.id(), new Request(new Step<>(ask, entry), List.of()));
      case Act.OnRequest act -> note(act.id(), new Step<>(act, entry));
      case Act.RemoveSigner(var person, var key) -> roster = roster.withKey(person, key, false);
      case Act.Enact enact -> enact(new Step<>(enact, entry));
    }
  }

  private void enact(Step<Act.Enact> step) {
    String request = step.act().request();
    if (request != null) {
      note(request, step);
    }
    switch (step.act().change()) {
      case Terms.Policy adopted -> {
        policy = adopted.policy();
        rules = adopted.rules();
      }
      case Terms.Roles roles -> roster = roster.after(roles, step.actor(), request != null);
      case Terms.Signer(var person, var key) -> roster = roster.withKey(person, key, true);
      case Terms.Pairing pairing -> peers.put(pairing.peer(), pairing.digest());
      case Terms.Secret _, Terms.Rotation _ -> {}
    }
  }

  private void note(String id, Step<?> step) {
    requests.computeIfPresent(id, (_, request) -> request.with(step));
  }
}
