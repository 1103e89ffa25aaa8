package org.countersign.app.keys;

import jakarta.inject.Inject;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;

/**
 * A team's two signing keys: one for its ledger and evidence, one for its commits. No public key is
 * stored, because the database's owner could swap it for their own: it is derived from the private
 * one, which only the home's wrapping key opens.
 */
@Service
public final class TeamKeys {
  private static final String LEDGER = "ledger";
  private static final String COMMITS = "commits";

  private final WrappingKeys wrappingKeys;

  @Inject
  public TeamKeys(WrappingKeys wrappingKeys) {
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

  /** Turns a commit's bytes into its armoured SSH signature. It outlives the transaction. */
  public Function<byte[], String> commitSigner(Tx tx, TeamId team) {
    SigningKey key = load(tx, team, COMMITS);
    return commit -> SshSignature.signCommit(commit, key);
  }

  /** The commit key as an OpenSSH line. */
  public String commitPublicKey(Tx tx, TeamId team) {
    return SshSignature.publicKeyLine(load(tx, team, COMMITS).verifierKey());
  }

  private void store(Tx tx, TeamId team, String signs, SigningKey key) {
    String name = key.verifierKey().name();
    Wrapped wrapped = wrappingKeys.wrap(KeyPurpose.SIGNING, key.seed(), context(team, signs, name));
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
            "select name, key_id, wrapped from team_key where team_id = ? and signs = ?",
            row -> {
              String name = row.getString(1);
              Wrapped seed = new Wrapped(row.getString(2), row.getBytes(3));
              return SigningKey.fromSeed(
                  name, wrappingKeys.unwrap(KeyPurpose.SIGNING, seed, context(team, signs, name)));
            },
            team.team(),
            signs)
        .orElseThrow(() ->
            Refusal.unavailable(
                "team-key-missing",
                "The database holds no key for this team's " + signs + ".",
                "Restore the database from a backup."));
  }

  private static String context(TeamId team, String signs, String name) {
    return "team-key %s %s %s %s".formatted(team.organisation(), team.team(), signs, name);
  }
}
