package org.countersign.app.people;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/** API tokens and one-time sign-in links. Only their hashes are stored. */
@Service
public final class Credentials {
  private static final Duration LINK_LIFE = Duration.ofHours(1);

  /** The path is relative to the server's address. */
  public record SignInLink(String path, Instant expiresAt) {}

  private final SecureRandom random = new SecureRandom();
  private final Database database;
  private final Clock clock;

  @Inject
  public Credentials(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public Optional<Caller> holderOf(String token) {
    return lookUp(
        """
        select organisation_id, person_id from directory.credential
        where hash = ? and not one_time and (expires_at is null or expires_at > ?)
        """,
        token);
  }

  /** Spends the code of a sign-in link. */
  public Optional<Caller> redeem(String code) {
    return lookUp(
        """
        delete from directory.credential where hash = ? and one_time and expires_at > ?
        returning organisation_id, person_id
        """,
        code);
  }

  public SignInLink signInLink(Caller caller) {
    Instant now = clock.instant();
    Instant expiry = now.plus(LINK_LIFE);
    return database.inDirectory(tx -> {
      tx.update("delete from directory.credential where expires_at < ?", now);
      return new SignInLink("/sign-in?code=" + issue(tx, caller, true, expiry), expiry);
    });
  }

  /** A new API token, which ends the person's earlier ones. */
  public String replaceToken(Caller caller) {
    return database.inDirectory(tx -> {
      tx.update(
          "delete from directory.credential where person_id = ? and not one_time", caller.person());
      return issue(tx, caller, false, null);
    });
  }

  private String issue(Tx tx, Caller caller, boolean oneTime, @Nullable Instant expiry) {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    String secret = "cs_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    tx.update(
        """
        insert into directory.credential (hash, one_time, organisation_id, person_id, expires_at)
        values (?, ?, ?, ?, ?)
        """,
        hash(secret),
        oneTime,
        caller.organisation(),
        caller.person(),
        expiry);
    return secret;
  }

  private Optional<Caller> lookUp(String sql, String secret) {
    return database.inDirectory(
        tx -> tx.first(sql, Credentials::caller, hash(secret), clock.instant()));
  }

  static Caller caller(ResultSet row) throws SQLException {
    return new Caller(row.getObject(1, UUID.class), row.getObject(2, UUID.class));
  }

  private static byte[] hash(String secret) {
    return Sha256.of(secret.getBytes(UTF_8));
  }
}
