package org.countersign.app.keys;

import jakarta.inject.Inject;
import java.security.SecureRandom;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.VerifierKey;
import org.jspecify.annotations.Nullable;

/**
 * A team's two signing keys: one for its ledger and evidence, one for its commits. No public key is
 * stored in the clear, because the database's owner could swap it for their own.
 */
@Service
public final class TeamKeys implements Rewrapping {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String LEDGER = "ledger";
  private static final String COMMITS = "commits";

  private static final String FINGERPRINTS = "fingerprints";

  private final WrappingKeys wrappingKeys;
  private final KeySources sources;

  @Inject
  public TeamKeys(WrappingKeys wrappingKeys, KeySources sources) {
    this.sources = sources;
    this.wrappingKeys = wrappingKeys;
  }

  /** Makes both keys. Only the ledger calls it, as it must record them. */
  public void create(Tx tx, TeamId team, String origin) {
    store(tx, team, LEDGER, SigningKey.generate(origin));
    store(tx, team, COMMITS, SigningKey.generate(origin + "/" + COMMITS));
  }

  public SigningKey ledgerKey(Tx tx, TeamId team) {
    return load(tx, team, LEDGER);
  }

  /**
   * Goes with the entry of a rotation. The retired key is overwritten, as nothing needs it again.
   */
  public void replaceLedgerKey(Tx tx, TeamId team, SigningKey next, @Nullable String source) {
    Wrapped wrapped =
        wrappingKeys.wrap(
            KeyPurpose.SIGNING,
            source == null ? next.seed() : next.verifierKey().bytes(),
            context(team, LEDGER, next.verifierKey().name(), source));
    tx.update(
        "update team_key set (source, key_id, wrapped) = (?, ?, ?) where team_id = ? and signs = ?",
        source,
        wrapped.keyId(),
        wrapped.bytes(),
        team.team(),
        LEDGER);
  }

  /** Turns a commit's bytes into its armoured SSH signature. It outlives the transaction. */
  public Function<byte[], String> commitSigner(Tx tx, TeamId team) {
    SigningKey key = load(tx, team, COMMITS);
    return commit -> SshSignature.signCommit(commit, key);
  }

  /** The commit key as an OpenSSH line. */
  public String commitPublicKey(Tx tx, TeamId team) {
    return SshSignature.publicKeyLine(load(tx, team, COMMITS).verifierKey());
  }

  /**
   * The key of the scanner's fingerprints, made when it is first needed. It is stored and not
   * derived, so that exemptions outlive a change of the wrapping keys or the ledger's.
   */
  public byte[] fingerprintKey(Tx tx, TeamId team) {
    String context = context(team, FINGERPRINTS, FINGERPRINTS, null);
    byte[] fresh = new byte[32];
    RANDOM.nextBytes(fresh);
    Wrapped wrapped = wrappingKeys.wrap(KeyPurpose.SIGNING, fresh, context);
    tx.update(
        "insert into team_key (team_id, signs, name, key_id, wrapped) values (?, ?, ?, ?, ?) on conflict do nothing",
        team.team(),
        FINGERPRINTS,
        FINGERPRINTS,
        wrapped.keyId(),
        wrapped.bytes());
    return tx.one(
        "select key_id, wrapped from team_key where team_id = ? and signs = ?",
        row ->
            wrappingKeys.unwrap(
                KeyPurpose.SIGNING, new Wrapped(row.getString(1), row.getBytes(2)), context),
        team.team(),
        FINGERPRINTS);
  }

  /** Keeps one of the keys that the team has for its peers, in place of any of that use. */
  public void keep(Tx tx, TeamId team, String use, byte[] secret) {
    Wrapped wrapped = wrappingKeys.wrap(KeyPurpose.SIGNING, secret, context(team, use, use, null));
    tx.update(
        """
        insert into team_key (team_id, signs, name, key_id, wrapped) values (?, ?, ?, ?, ?)
        on conflict (organisation_id, team_id, signs) do update
        set (key_id, wrapped) = (excluded.key_id, excluded.wrapped)
        """,
        team.team(),
        use,
        use,
        wrapped.keyId(),
        wrapped.bytes());
  }

  /** The secret that {@link #keep} was given. */
  public byte[] kept(Tx tx, TeamId team, String use) {
    return tx.first(
            "select key_id, wrapped from team_key where team_id = ? and signs = ?",
            row ->
                wrappingKeys.unwrap(
                    KeyPurpose.SIGNING,
                    new Wrapped(row.getString(1), row.getBytes(2)),
                    context(team, use, use, null)),
            team.team(),
            use)
        .orElseThrow(() -> missing(use));
  }

  @Override
  public void rewrap(Tx tx) {
    Rewrap.table(
        tx,
        wrappingKeys,
        "team_key",
        "wrapped",
        row ->
            new Rewrap.Binding(
                KeyPurpose.SIGNING,
                context(
                    new TeamId(tx.organisation(), row.getObject("team_id", UUID.class)),
                    row.getString("signs"),
                    row.getString("name"),
                    row.getString("source"))));
  }

  private void store(Tx tx, TeamId team, String signs, SigningKey key) {
    String name = key.verifierKey().name();
    Wrapped wrapped =
        wrappingKeys.wrap(KeyPurpose.SIGNING, key.seed(), context(team, signs, name, null));
    tx.update(
        "insert into team_key (team_id, signs, name, key_id, wrapped) values (?, ?, ?, ?, ?)",
        team.team(),
        signs,
        name,
        wrapped.keyId(),
        wrapped.bytes());
  }

  private SigningKey load(Tx tx, TeamId team, String signs) {
    return tx.first(
            "select name, key_id, wrapped, source from team_key where team_id = ? and signs = ?",
            row -> {
              String name = row.getString(1);
              String source = row.getString(4);
              byte[] plain =
                  wrappingKeys.unwrap(
                      KeyPurpose.SIGNING,
                      new Wrapped(row.getString(2), row.getBytes(3)),
                      context(team, signs, name, source));
              return source == null
                  ? SigningKey.fromSeed(name, plain)
                  : sources.holding(source, VerifierKey.of(name, plain));
            },
            team.team(),
            signs)
        .orElseThrow(() -> missing(signs));
  }

  private static Refusal missing(String signs) {
    return Refusal.unavailable(
        "team-key-missing",
        "The database holds no key for this team's " + signs + ".",
        "Restore the database from a backup.");
  }

  /** It differs from its first word on, so that a public key can never be opened as a seed. */
  private static String context(TeamId team, String signs, String name, @Nullable String source) {
    String whose = "%s %s %s %s".formatted(team.organisation(), team.team(), signs, name);
    return source == null ? "team-key " + whose : "held-key " + whose + " " + source;
  }
}
