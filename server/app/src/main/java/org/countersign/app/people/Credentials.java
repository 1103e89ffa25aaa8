package org.countersign.app.people;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Invitations.OpenLink;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/** API tokens and one-time sign-in links. Only their hashes are stored, each with a seal. */
@Service
public final class Credentials {
  private static final Duration LINK_LIFE = Duration.ofHours(1);
  private static final Duration INVITATION_LIFE = Duration.ofDays(7);
  private static final String PATH = "/sign-in?code=";

  private static final String UNNAMED = "without a name";

  enum Kind {
    /** The first person's token in the home, which outlives a token that they make themselves. */
    HOME_TOKEN,
    TOKEN,
    /** One of {@link ApiTokens}, which is nothing without its limits. */
    NAMED_TOKEN,
    /** A link that a person made for themselves. */
    LINK,
    /** A link that an admin made for a person. */
    INVITATION
  }

  /** The path is relative to the server's address. */
  public record SignInLink(String path, Instant expiresAt) {}

  private final SecureRandom random = new SecureRandom();
  private final Database database;
  private final Clock clock;
  private final Seals seals;

  @Inject
  public Credentials(Database database, Clock clock, Seals seals) {
    this.database = database;
    this.clock = clock;
    this.seals = seals;
  }

  public Optional<Caller> holderOf(String token) {
    return lookUp(
        """
        select organisation_id, person_id, kind, expires_at, seal from directory.credential
        where hash = ? and kind in ('HOME_TOKEN', 'TOKEN') and (expires_at is null or expires_at > ?)
        """,
        token);
  }

  Optional<Caller> holderOfNamed(String token) {
    return lookUp(
"""
select organisation_id, person_id, kind, expires_at, seal from directory.credential
where hash = ? and kind = 'NAMED_TOKEN' and expires_at > ?
""",
        token);
  }

  /** Whom the code invites, if it is that of an open invitation. Nothing is spent. */
  public Optional<Caller> invitedBy(String code) {
    return lookUp(
        """
        select organisation_id, person_id, kind, expires_at, seal from directory.credential
        where hash = ? and kind = 'INVITATION' and expires_at > ?
        """,
        code);
  }

  /** Spends the code of a sign-in link or an invitation. */
  public Optional<Caller> redeem(String code) {
    boolean invited = invitedBy(code).isPresent();
    Optional<Caller> holder =
        lookUp(
            """
            delete from directory.credential
            where hash = ? and kind in ('LINK', 'INVITATION') and expires_at > ?
            returning organisation_id, person_id, kind, expires_at, seal
            """,
            code);
    holder.ifPresent(caller ->
        database.run(
            caller.organisation(),
            tx -> {
              tx.update(
                  "update person set state = 'ACTIVE' where id = ? and state = 'INVITED'",
                  caller.person());
              if (invited) {
                note(tx, caller, PeopleRecord.Kind.INVITATION_USED, "");
              }
            }));
    return holder;
  }

  public SignInLink signInLink(Caller caller) {
    Instant now = clock.instant();
    database.inDirectory(
        tx -> tx.update("delete from directory.credential where expires_at < ?", now));
    Instant expiry = now.plus(LINK_LIFE).truncatedTo(ChronoUnit.SECONDS);
    return database.call(
        caller.organisation(),
        tx -> new SignInLink(PATH + issue(tx, caller.person(), Kind.LINK, expiry), expiry));
  }

  /** A new API token, which ends the one that the person made before. */
  public String replaceToken(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> {
          note(tx, caller, PeopleRecord.Kind.TOKEN_MADE, UNNAMED);
          return issue(tx, caller.person(), Kind.TOKEN, null);
        });
  }

  /** Returns whether the person had made a token. */
  public boolean revokeToken(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> {
          boolean had = end(tx, caller.person(), Kind.TOKEN) > 0;
          if (had) {
            note(tx, caller, PeopleRecord.Kind.TOKEN_REVOKED, UNNAMED);
          }
          return had;
        });
  }

  public boolean hasToken(Caller caller) {
    String sql = "select 1 from directory.credential where person_id = ? and kind = 'TOKEN'";
    return database.inDirectory(tx -> tx.first(sql, row -> true, caller.person()).isPresent());
  }

  String replaceHomeToken(Caller first) {
    return database.call(
        first.organisation(), tx -> issue(tx, first.person(), Kind.HOME_TOKEN, null));
  }

  /** Makes these bytes the home's token, unless another replica has done so. */
  String shareHomeToken(Caller first, byte[] bytes) {
    return database.call(
        first.organisation(),
        tx -> {
          People.holdEnabled(tx, first.person());
          return holderOf(secret(bytes)).isPresent()
              ? secret(bytes)
              : issue(tx, first.person(), Kind.HOME_TOKEN, null, bytes);
        });
  }

  SignInLink replaceInvitation(Tx tx, UUID person) {
    Instant expiry = clock.instant().plus(INVITATION_LIFE).truncatedTo(ChronoUnit.SECONDS);
    return new SignInLink(PATH + issue(tx, person, Kind.INVITATION, expiry), expiry);
  }

  List<OpenLink> openInvitations(Tx tx) {
    return tx.list(
        """
        select person_id, expires_at from directory.credential
        where organisation_id = ? and kind = 'INVITATION' and expires_at > ?
        """,
        row ->
            new OpenLink(
                row.getObject(1, UUID.class), row.getObject(2, OffsetDateTime.class).toInstant()),
        tx.organisation(),
        clock.instant());
  }

  /** Returns how many there were. */
  static int end(Tx tx, UUID person, Kind kind) {
    return tx.update(
        "delete from directory.credential where organisation_id = ? and person_id = ? and kind = ?",
        tx.organisation(),
        person,
        kind.name());
  }

  /** A person may have several links of their own and named tokens, and else the newest alone. */
  String issue(Tx tx, UUID person, Kind kind, @Nullable Instant expiry) {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return issue(tx, person, kind, expiry, bytes);
  }

  private String issue(Tx tx, UUID person, Kind kind, @Nullable Instant expiry, byte[] bytes) {
    People.holdEnabled(tx, person);
    if (kind != Kind.NAMED_TOKEN && People.find(tx, person).oidc()) {
      throw Refusal.refused(
          "oidc-person",
          "Whoever signs in at the identity provider gets no link, and no token that never expires.",
          "Open the server's address in a browser. For a program, use `countersign token create`.");
    }
    if (kind != Kind.LINK && kind != Kind.NAMED_TOKEN) {
      end(tx, person, kind);
    }
    String secret = secret(bytes);
    tx.update(
        """
        insert into directory.credential (hash, kind, organisation_id, person_id, expires_at, seal)
        values (?, ?, ?, ?, ?, ?)
        """,
        hash(secret),
        kind.name(),
        tx.organisation(),
        person,
        expiry,
        seals.of(claim(secret, kind.name(), new Caller(tx.organisation(), person), expiry)));
    return secret;
  }

  private static String secret(byte[] bytes) {
    return "cs_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private void note(Tx tx, Caller caller, PeopleRecord.Kind kind, String detail) {
    PeopleRecord.add(tx, clock.instant(), caller.actor(), kind, caller.person(), detail);
  }

  private Optional<Caller> lookUp(String sql, String secret) {
    return database.inDirectory(tx ->
        tx.first(sql, row -> sealedHolder(row, secret), hash(secret), clock.instant())
            .flatMap(holder -> holder));
  }

  private Optional<Caller> sealedHolder(ResultSet row, String secret) throws SQLException {
    Caller holder = caller(row);
    OffsetDateTime expiry = row.getObject(4, OffsetDateTime.class);
    String claim =
        claim(secret, row.getString(3), holder, expiry == null ? null : expiry.toInstant());
    return seals.vouches(row.getString(5), claim) ? Optional.of(holder) : Optional.empty();
  }

  private static String claim(String secret, String kind, Caller holder, @Nullable Instant expiry) {
    return "credential/%s/%s/%s/%s/%s"
        .formatted(
            holder.organisation(),
            holder.person(),
            kind,
            expiry == null ? "" : expiry.getEpochSecond(),
            HexFormat.of().formatHex(hash(secret)));
  }

  static Caller caller(ResultSet row) throws SQLException {
    return new Caller(row.getObject(1, UUID.class), row.getObject(2, UUID.class));
  }

  static byte[] hash(String secret) {
    return Sha256.of(secret.getBytes(UTF_8));
  }
}
