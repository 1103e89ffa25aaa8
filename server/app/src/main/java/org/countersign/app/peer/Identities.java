package org.countersign.app.peer;

import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Federating;
import org.countersign.app.post.PeerInbox;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.authority.Act;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.ledger.Chains;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.PeerCard;
import org.countersign.core.peer.PublicKeys;
import org.countersign.core.serving.ServerSettings;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.team.TypedAddresses;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The name and keys by which peers know a team. The ledger's chain {@code identity} says which are
 * current, so an old key that is put back into its row signs nothing.
 */
@Service
public final class Identities {
  private static final String SET = "identity-set";
  private static final String SIGNING = "envelopes";
  private static final String WITNESS = "cosignatures";

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final TeamKeys keys;
  private final ServerSettings settings;

  @Inject
  Identities(
      Database database,
      Decisions decisions,
      Ledger ledger,
      TeamKeys keys,
      ServerSettings settings) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.keys = keys;
    this.settings = settings;
  }

  /** The team's name, public keys and addresses. Empty until a lead has chosen the name. */
  public Optional<PeerCard> card(Tx tx, TeamId team) {
    return entries(tx, team).reversed().stream().findFirst().map(Identities::card);
  }

  public Optional<TeamIdentity> find(Tx tx, TeamId team) {
    List<PeerCard> cards = entries(tx, team).reversed().stream().map(Identities::card).toList();
    if (cards.isEmpty()) {
      return Optional.empty();
    }
    PeerCard card = cards.getFirst();
    TeamIdentity identity =
        new TeamIdentity(
            card.name(),
            SigningKey.fromSeed(card.name(), keys.kept(tx, team, SIGNING)),
            SigningKey.fromSeed(witnessName(team), keys.kept(tx, team, WITNESS)),
            cards.stream()
                .map(each -> Objects.requireNonNull(each.keys().age()))
                .distinct()
                .map(recipient -> AgeIdentity.fromSeed(keys.kept(tx, team, recipient)))
                .toList());
    if (!publicKeys(identity, card.keys().ledger()).equals(card.keys())) {
      throw Refusal.unavailable(
          "team-key-altered",
          "The keys that the database holds for this team's peers are not those on its ledger.",
          "Restore the database from a backup.");
    }
    return Optional.of(identity);
  }

  public TeamIdentity require(Tx tx, TeamId team) {
    return find(tx, team).orElseThrow(Identities::missing);
  }

  /**
   * Names the team, and makes its keys the first time. Later it changes the card's addresses, and
   * the name only while no peer knows it. What is null stays as it is.
   */
  public IdentityView set(
      Caller caller,
      String teamName,
      @Nullable String name,
      @Nullable String inbox,
      @Nullable String mailbox) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Federate());
          PeerCard old = card(tx, team.id()).orElse(null);
          String named =
              PeerCard.checkedName(
                  name != null ? name : old != null ? old.name() : suggestedName(teamName));
          if (old != null && !named.equals(old.name()) && !team.standing().peers().isEmpty()) {
            throw Refusal.refused(
                "identity-in-use",
                "Peers know the team as %s, so that name stays.".formatted(old.name()),
                "Leave the name out to change only the addresses.");
          }
          PeerCard wanted =
              new PeerCard(
                  named,
                  old == null ? 1 : old.issue(),
                  old == null ? store(team, fresh(team.id(), named)) : old.keys(),
                  address(
                      inbox,
                      old == null ? ownInbox(team.id()) : old.inbox(),
                      url -> inboxAt(url, team.id())),
                  address(mailbox, old == null ? null : old.mailbox(), TypedAddresses::repository));
          if (!wanted.equals(old)) {
            record(team, caller.actor(), wanted);
          }
          return view(tx, team.id()).orElseThrow();
        });
  }

  public IdentityView get(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx -> view(tx, Access.team(tx, caller, team)).orElseThrow(Identities::missing));
  }

  /** Gives the team this name and its keys, unless it has a name. */
  void nameIfNew(LockedTeam team, Caller caller, String name) {
    if (card(team.tx(), team.id()).isEmpty()) {
      record(
          team,
          caller.actor(),
          new PeerCard(name, 1, store(team, fresh(team.id(), name)), null, null));
    }
  }

  /** A team's own name, as far as the rules for names among peers allow it. */
  public static String suggestedName(String team) {
    String name = team.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = name.matches("[a-z].+") ? name : "team-" + name;
    return name.substring(0, Math.min(31, name.length()));
  }

  Optional<IdentityView> view(Tx tx, TeamId team) {
    return entries(tx, team).reversed().stream()
        .findFirst()
        .map(entry -> {
          PeerCard card = card(entry);
          return new IdentityView(
              card.name(),
              card.fingerprint(),
              card.signedBy(require(tx, team).signingKey()),
              card.keys(),
              "%s namespaces=\"%s\" %s"
                  .formatted(card.name(), Dialect.WOUF.namespace(), card.keys().signing()),
              card.keys().signingKey().fingerprint(),
              card.inbox(),
              card.mailbox(),
              entry.time());
        });
  }

  /**
   * Issues the next card, with the ledger's current key and, if asked, with new keys of the team's
   * own. {@code handOver} is given it while the old signing key is still the one that signs.
   */
  void reissue(LockedTeam team, String actor, boolean newKeys, Consumer<String> handOver) {
    PeerCard old = card(team.tx(), team.id()).orElseThrow(Identities::missing);
    TeamIdentity next = newKeys ? fresh(team.id(), old.name()) : require(team.tx(), team.id());
    PeerCard card =
        new PeerCard(
            old.name(),
            old.issue() + 1,
            publicKeys(next, ledgerKey(team)),
            old.inbox(),
            old.mailbox());
    handOver.accept(card.signedBy(next.signingKey()));
    if (newKeys) {
      store(team, next);
    }
    record(team, actor, card);
  }

  /** People know their server's address, and not the path of a team's inbox below it. */
  private static String inboxAt(String server, TeamId team) {
    String url = TypedAddresses.endpoint(server).replaceFirst("/$", "");
    return url.endsWith(PeerInbox.pathOf(team)) ? url : url + PeerInbox.pathOf(team);
  }

  private static @Nullable String address(
      @Nullable String typed, @Nullable String before, UnaryOperator<String> checked) {
    if (typed == null) {
      return before;
    }
    if (typed.strip().matches("(?s).*[\\h\\v].*|.*:")) {
      throw Refusal.badInput(
          "bad-url",
          "An address on a card has no spaces, and does not end with a colon.",
          "Write a space as %20.");
    }
    return typed.isBlank() ? null : checked.apply(typed);
  }

  private @Nullable String ownInbox(TeamId team) {
    return settings.isBehindTls() ? settings.publicUrl() + PeerInbox.pathOf(team) : null;
  }

  private List<RecordedEntry> entries(Tx tx, TeamId team) {
    return ledger.chain(tx, team, Chains.IDENTITY);
  }

  private static PeerCard card(RecordedEntry entry) {
    return Json.MAPPER.treeToValue(entry.data(), PeerCard.class);
  }

  private static void record(LockedTeam team, String actor, PeerCard card) {
    ObjectNode tree = Json.MAPPER.valueToTree(card);
    Map<String, JsonNode> data = new HashMap<>();
    tree.forEachEntry(data::put);
    team.ledger().append(Chains.IDENTITY, SET, actor, data);
    Federating.enlist(team.tx(), team.id());
  }

  private static TeamIdentity fresh(TeamId team, String name) {
    return new TeamIdentity(
        name,
        SigningKey.generate(name),
        SigningKey.generate(witnessName(team)),
        List.of(AgeIdentity.generate()));
  }

  /** The signing keys overwrite the old ones. Each age key is kept under its recipient. */
  private PublicKeys store(LockedTeam team, TeamIdentity identity) {
    AgeIdentity age = identity.ageKeys().getFirst();
    keys.keep(team.tx(), team.id(), SIGNING, identity.signingKey().seed());
    keys.keep(team.tx(), team.id(), WITNESS, identity.witnessKey().seed());
    keys.keep(team.tx(), team.id(), age.recipient().toString(), age.seed());
    return publicKeys(identity, ledgerKey(team));
  }

  private static String witnessName(TeamId team) {
    return "countersign/" + team.team() + "/witness";
  }

  private static String ledgerKey(LockedTeam team) {
    return team.ledger().keys().current().toString();
  }

  private static PublicKeys publicKeys(TeamIdentity identity, @Nullable String ledgerKey) {
    return new PublicKeys(
        SshSignature.publicKeyLine(identity.signingKey().verifierKey()),
        identity.ageKeys().getFirst().recipient().toString(),
        ledgerKey,
        new WitnessKey(identity.witnessKey().verifierKey()).toString());
  }

  private static Refusal missing() {
    return Refusal.refused(
        "identity-missing",
        "The team has no name among peers yet.",
        "Choose one with `countersign peer init`, or under Federation in the console.");
  }
}
