package org.countersign.app.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Rewrap;
import org.countersign.app.keys.Rewrapping;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.peer.Peer;
import org.countersign.core.team.ConnectorSpec;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/**
 * Provider keys and git credentials. People write them; only the gateway, git and the mask read
 * them.
 */
@Service
public final class Secrets implements Rewrapping {
  private record Stored(KeyPurpose purpose, Wrapped wrapped) {}

  private final Database database;
  private final WrappingKeys keys;
  private final Clock clock;
  private final Decisions decisions;

  @Inject
  Secrets(Database database, WrappingKeys keys, Clock clock, Decisions decisions) {
    this.database = database;
    this.keys = keys;
    this.clock = clock;
    this.decisions = decisions;
  }

  /** The provider's key, for the gateway. */
  public @Nullable String keyOf(TeamId team, ProviderSpec provider) {
    String name = provider.keySecret();
    return name == null
        ? null
        : reveal(
            team,
            name,
            KeyPurpose.PROVIDER,
            policy ->
                policy.providers().stream()
                    .anyMatch(now ->
                        name.equals(now.keySecret()) && now.baseUrl().equals(provider.baseUrl())));
  }

  /** The connector's key, for the gateway. */
  public @Nullable String keyOf(TeamId team, ConnectorSpec connector) {
    String name = connector.keySecret();
    return name == null
        ? null
        : reveal(
            team,
            name,
            KeyPurpose.PROVIDER,
            policy ->
                policy.connectors().stream()
                    .anyMatch(now ->
                        name.equals(now.keySecret())
                            && Objects.equals(now.url(), connector.url())));
  }

  /** The repository's credential, for git. */
  public @Nullable String credentialOf(TeamId team, RepositorySpec repository) {
    String name = repository.credentialSecret();
    return name == null
        ? null
        : reveal(
            team,
            name,
            KeyPurpose.GIT,
            policy ->
                policy.repositories().stream()
                    .anyMatch(now ->
                        name.equals(now.credentialSecret()) && now.url().equals(repository.url())));
  }

  /** The token for a forge's API. */
  public String tokenOf(TeamId team, ForgeSpec forge) {
    return reveal(
        team,
        forge.tokenSecret(),
        KeyPurpose.GIT,
        policy ->
            policy.repositories().stream()
                .flatMap(repository -> Stream.ofNullable(repository.forge()))
                .anyMatch(now ->
                    now.tokenSecret().equals(forge.tokenSecret())
                        && now.apiUrl().equals(forge.apiUrl())));
  }

  /** What a forge's deliveries are checked with, if it is set. It is sent nowhere. */
  public Optional<String> webhookSecretOf(TeamId team, ForgeSpec forge) {
    return Optional.ofNullable(forge.webhookSecret())
        .flatMap(name -> database.call(team.organisation(), tx -> known(tx, team, name)))
        .map(Map.Entry::getValue);
  }

  /** The credential of a peer's mailbox, for git. The peer must be as the ledger has it now. */
  public @Nullable String credentialOf(TeamId team, Peer peer) {
    String name = peer.terms().route().credentialSecret();
    return name == null
        ? null
        : reveal(
            team,
            name,
            KeyPurpose.GIT,
            policy -> {
              requireFreeForPeer(policy, name);
              return true;
            });
  }

  /** What opens a repository or a provider must not go to an address that a peer may hold. */
  public static void requireFreeForPeer(TeamSpec policy, String name) {
    if (namedBy(policy).contains(name)) {
      throw Refusal.refused(
          "secret-taken",
          "The team file uses the secret %s, so no mailbox may have it.".formatted(name),
          "Give the mailbox a secret of its own.");
    }
  }

  /** Knows each secret that the team has now, whether in use, unused or awaiting approval. */
  public SecretMask mask(TeamId team) {
    return database.call(team.organisation(), tx -> mask(tx, team));
  }

  public SecretMask mask(Tx tx, TeamId team) {
    return new SecretMask(
        tx
            .list(
                "select name from secret where team_id = ? order by name",
                row -> row.getString(1),
                team.team())
            .stream()
            .flatMap(name -> known(tx, team, name).stream())
            .toList());
  }

  /** Refuses if one of the team's secrets does not open. */
  public void requireReadable(Tx tx, TeamId team) {
    for (String name : names(tx, team)) {
      var _ =
          find(tx, team, name)
              .map(stored -> keys.unwrap(stored.purpose(), stored.wrapped(), context(team, name)));
    }
  }

  private Optional<Map.Entry<String, String>> known(Tx tx, TeamId team, String name) {
    try {
      return find(tx, team, name)
          .map(stored -> keys.unwrap(stored.purpose(), stored.wrapped(), context(team, name)))
          .map(value -> Map.entry(name.replaceFirst("@.*", ""), new String(value, UTF_8)));
    } catch (Refusal unreadable) {
      // Whatever needs this secret reports the fault. It must not stop the runs that do not.
      return Optional.empty();
    }
  }

  /** A task keeps an old policy but gets today's value, which must not go to an old address. */
  private String reveal(
      TeamId team, String name, KeyPurpose purpose, Predicate<TeamSpec> sendsItThere) {
    return database.call(
        team.organisation(),
        tx -> {
          TeamRow row = Access.row(tx, team);
          if (!sendsItThere.test(decisions.policy(tx, team))) {
            throw Refusal.refused(
                "policy-outdated",
                "The team file no longer sends the secret %s to the address that this task has."
                    .formatted(name),
                "Retry, to go on under the current team file.");
          }
          Stored stored = find(tx, team, name).orElseThrow(() -> missing(name, row.name()));
          return new String(keys.unwrap(purpose, stored.wrapped(), context(team, name)), UTF_8);
        });
  }

  @Override
  public void rewrap(Tx tx) {
    Rewrap.table(
        tx,
        keys,
        "secret",
        "wrapped",
        row ->
            new Rewrap.Binding(
                KeyPurpose.valueOf(row.getString("purpose")),
                context(
                    new TeamId(tx.organisation(), row.getObject("team_id", UUID.class)),
                    row.getString("name"))));
  }

  /** Moves each secret under the wrapping key for the use that the policy makes of it. */
  void rewrap(Tx tx, TeamId team, TeamSpec policy) {
    for (String name : namedBy(policy)) {
      KeyPurpose purpose = purposeOf(policy, name);
      find(tx, team, name)
          .filter(stored -> stored.purpose() != purpose)
          .map(stored -> keys.unwrap(stored.purpose(), stored.wrapped(), context(team, name)))
          .ifPresent(value -> store(tx, team, name, purpose, value));
    }
  }

  static Set<String> names(Tx tx, TeamId team) {
    return Set.copyOf(
        tx.list(
            "select name from secret where team_id = ? and name not like '%@%'",
            row -> row.getString(1), team.team()));
  }

  static Set<String> namedBy(TeamSpec policy) {
    Set<String> names = new TreeSet<>(policy.providerSecrets());
    names.addAll(policy.gitSecrets());
    return names;
  }

  static KeyPurpose purposeOf(TeamSpec policy, String name) {
    return policy.providerSecrets().contains(name) ? KeyPurpose.PROVIDER : KeyPurpose.GIT;
  }

  /** Removes the row, and returns its value. */
  Optional<byte[]> take(Tx tx, TeamId team, String name) {
    Optional<byte[]> value =
        find(tx, team, name)
            .map(stored -> keys.unwrap(stored.purpose(), stored.wrapped(), context(team, name)));
    tx.update("delete from secret where team_id = ? and name = ?", team.team(), name);
    return value;
  }

  void store(Tx tx, TeamId team, String name, KeyPurpose purpose, byte[] value) {
    Wrapped wrapped = keys.wrap(purpose, value, context(team, name));
    tx.update(
        """
        insert into secret (team_id, name, purpose, key_id, wrapped, set_at) values (?, ?, ?, ?, ?, ?)
        on conflict (organisation_id, team_id, name) do update
        set (purpose, key_id, wrapped, set_at)
          = (excluded.purpose, excluded.key_id, excluded.wrapped, excluded.set_at)
        """,
        team.team(),
        name,
        purpose.name(),
        wrapped.keyId(),
        wrapped.bytes(),
        clock.instant());
  }

  private static Optional<Stored> find(Tx tx, TeamId team, String name) {
    return tx.first(
        "select purpose, key_id, wrapped from secret where team_id = ? and name = ?",
        row ->
            new Stored(
                KeyPurpose.valueOf(row.getString(1)),
                new Wrapped(row.getString(2), row.getBytes(3))),
        team.team(),
        name);
  }

  /** Binds the ciphertext to its row, so that it cannot be copied to another team or name. */
  private static String context(TeamId team, String name) {
    return "secret/%s/%s/%s".formatted(team.organisation(), team.team(), name);
  }

  private static Refusal missing(String name, String team) {
    return Refusal.refused(
        "secret-missing",
        "The secret %s is not set.".formatted(name),
        "Set it with `countersign secret set %s --team %s`.".formatted(name, team));
  }
}
