package org.countersign.app.people;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.request.Expiry;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Named API tokens: scoped, expiring and revocable. Only their hashes are stored. */
@Service
public final class ApiTokens {
  private static final Duration LONGEST_LIFE = Duration.ofDays(366);

  /** The identity provider does not tell who has left, so its word has to be renewed. */
  private static final Duration VOUCHED_FOR = Duration.ofDays(30);

  private static final Duration USE_PRECISION = Duration.ofMinutes(1);
  private static final int MOST_A_PERSON = 50;
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,29}");

  /** Without scopes it reads, and without an expiry it lasts 90 days. */
  public record TokenForm(
      String name,
      @Nullable List<Scope> scopes,
      @Nullable String expires,
      @Nullable String team,
      @Nullable Boolean service) {}

  /** A token that works, without its secret. */
  public record NamedToken(
      UUID id,
      String name,
      UUID person,
      String owner,
      boolean service,
      List<Scope> scopes,
      @Nullable String team,
      Instant createdAt,
      Instant expiresAt,
      @Nullable Instant usedAt) {}

  /** The only time that the secret is shown. */
  public record MadeToken(String token, NamedToken details) {}

  private final Database database;
  private final Credentials credentials;
  private final Seals seals;
  private final Clock clock;
  private final PeopleRecord record;

  @Inject
  ApiTokens(
      Database database, Credentials credentials, Seals seals, Clock clock, PeopleRecord record) {
    this.database = database;
    this.credentials = credentials;
    this.seals = seals;
    this.clock = clock;
    this.record = record;
  }

  public MadeToken create(Caller caller, TokenForm form) {
    String name = form.name().strip();
    if (!NAME.matcher(name).matches()) {
      throw Refusal.badInput(
          "bad-name",
          "%s cannot be a token's name.".formatted(Printable.quoted(name)),
          "Use up to 30 letters, digits, dots, hyphens and underscores, as in nightly-build.");
    }
    boolean service = Objects.requireNonNullElse(form.service(), false);
    Set<Scope> scopes = scopes(form, service);
    Instant expiry = expiry(Objects.requireNonNullElse(form.expires(), "90d"));
    String teamName = form.team();
    return database.call(
        caller.organisation(),
        tx -> {
          UUID team = teamName == null ? null : Access.team(tx, caller, teamName).team();
          String secret =
              credentials.issue(tx, caller.person(), Credentials.Kind.NAMED_TOKEN, expiry);
          requireRoom(tx, caller, name);
          UUID id = UUID.randomUUID();
          tx.update(
              """
              insert into api_token (id, hash, person_id, name, service, scopes, team_id, created_at, expires_at, seal)
              values (?, ?, ?, ?, ?, ?, ?::uuid, ?, ?, ?)
              """,
              id,
              Credentials.hash(secret),
              caller.person(),
              name,
              service,
              joined(scopes),
              team,
              clock.instant(),
              expiry,
              seals.of(claim(secret, joined(scopes), service, team)));
          record.add(tx, caller.actor(), PeopleRecord.Kind.TOKEN_MADE, caller.person(), name);
          return new MadeToken(secret, working(tx, "t.id = ?", id).getFirst());
        });
  }

  /** The caller's own, or for an admin or auditor everybody's. */
  public List<NamedToken> list(Caller caller, boolean everybodys) {
    return database.call(
        caller.organisation(),
        tx -> {
          if (everybodys) {
            Authority.require(new Act.Administer(People.find(tx, caller.person()).oversees()));
          }
          return (everybodys
                  ? working(tx, "t.organisation_id = ?", tx.organisation())
                  : working(tx, "t.person_id = ?", caller.person()))
              .stream()
                  .filter(token ->
                      token.team() == null
                          || Access.find(tx, token.team())
                              .filter(team -> caller.reaches(team.team()))
                              .isPresent())
                  .toList();
        });
  }

  /** One of the caller's own by name or id. An admin may revoke anybody's, by id. */
  public NamedToken revoke(Caller caller, String nameOrId) {
    String typed = nameOrId.strip();
    return database.call(
        caller.organisation(),
        tx -> {
          boolean admin = Roles.has(tx, caller, OrganisationRole.ADMIN);
          NamedToken token =
              working(tx, "t.organisation_id = ?", tx.organisation()).stream()
                  .filter(one ->
                      one.person().equals(caller.person())
                          ? one.name().equalsIgnoreCase(typed) || one.id().toString().equals(typed)
                          : admin && one.id().toString().equals(typed))
                  .findFirst()
                  .orElseThrow(() ->
                      Refusal.notFound(
                          "token-unknown",
                          "You have no token %s that works.".formatted(Printable.quoted(typed)),
                          "`countersign token list` shows those that do."));
          tx.update(
              "delete from directory.credential where hash = (select hash from api_token where id = ?)",
              token.id());
          tx.update("delete from api_token where id = ?", token.id());
          record.add(
              tx, caller.actor(), PeopleRecord.Kind.TOKEN_REVOKED, token.person(), token.name());
          return token;
        });
  }

  /** The token's person, with its limits. */
  public Optional<Caller> holderOf(String secret) {
    return credentials
        .holderOfNamed(secret)
        .flatMap(holder -> database.call(holder.organisation(), tx -> limited(tx, holder, secret)));
  }

  private Optional<Caller> limited(Tx tx, Caller holder, String secret) {
    byte[] hash = Credentials.hash(secret);
    Instant now = clock.instant();
    if (tx.first(
            "select from oidc_person where person_id = ? and issued_at < ?",
            _ -> true,
            holder.person(),
            now.minus(VOUCHED_FOR))
        .isPresent()) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "sign-in-overdue",
          "The token's owner has not signed in for %d days.".formatted(VOUCHED_FOR.toDays()),
          "It works again once they have.");
    }
    tx.update(
        "update api_token set used_at = ? where hash = ? and (used_at is null or used_at < ?)",
        now,
        hash,
        now.minus(USE_PRECISION));
    return tx.first(
            "select scopes, service, team_id, seal from api_token where hash = ?",
            row -> sealedLimits(row, secret),
            hash)
        .flatMap(limits -> limits)
        .map(limits -> new Caller(holder.organisation(), holder.person(), limits));
  }

  private Optional<TokenLimits> sealedLimits(ResultSet row, String secret) throws SQLException {
    String scopes = row.getString(1);
    boolean service = row.getBoolean(2);
    UUID team = row.getObject(3, UUID.class);
    return seals.vouches(row.getString(4), claim(secret, scopes, service, team))
        ? Optional.of(new TokenLimits(Set.copyOf(split(scopes)), service, team))
        : Optional.empty();
  }

  private static Set<Scope> scopes(TokenForm form, boolean service) {
    Set<Scope> scopes = EnumSet.of(Scope.READ);
    scopes.addAll(Objects.requireNonNullElse(form.scopes(), List.of()));
    if (service && scopes.stream().anyMatch(Scope::needsPerson)) {
      throw Refusal.badInput(
          "bad-scope",
          "A service token cannot have the scopes approve and admin, whose acts need a person.",
          "Give it read or work.");
    }
    if (form.team() != null && scopes.contains(Scope.ADMIN)) {
      throw Refusal.badInput(
          "bad-scope",
          "The scope admin reaches beyond one team.",
          "Leave out the scope or the team.");
    }
    return scopes;
  }

  private Instant expiry(String typed) {
    Instant now = clock.instant();
    Instant expiry = Expiry.parse(typed, now).truncatedTo(ChronoUnit.SECONDS);
    if (!expiry.isAfter(now) || expiry.isAfter(now.plus(LONGEST_LIFE))) {
      throw Refusal.badInput(
          "bad-value",
          "A token expires within %d days from now, and not at %s."
              .formatted(LONGEST_LIFE.toDays(), expiry),
          "Give another expiry, such as 30d.");
    }
    return expiry;
  }

  /** Issuing has locked the person's row, so two at once cannot both find room. */
  private void requireRoom(Tx tx, Caller caller, String name) {
    tx.update(
        "delete from api_token where person_id = ? and expires_at <= ?",
        caller.person(),
        clock.instant());
    List<NamedToken> held = working(tx, "t.person_id = ?", caller.person());
    if (held.stream().anyMatch(one -> one.name().equalsIgnoreCase(name))) {
      throw Refusal.refused(
          "name-taken",
          "You already have a token named '%s'.".formatted(name),
          "Revoke it, or choose another name.");
    }
    if (held.size() >= MOST_A_PERSON) {
      throw Refusal.refused(
          "too-many-tokens",
          "A person has %d tokens at most.".formatted(MOST_A_PERSON),
          "Revoke one first.");
    }
  }

  private List<NamedToken> working(Tx tx, String condition, UUID id) {
    return tx.list(
        """
        select t.id, t.name, t.person_id, p.name, t.service, t.scopes, team.name, t.created_at, t.expires_at, t.used_at
        from api_token t join directory.credential c on c.hash = t.hash join person p on p.id = t.person_id
          left join team on team.id = t.team_id
        where t.expires_at > ? and %s order by t.created_at
        """
            .formatted(condition),
        ApiTokens::token,
        clock.instant(),
        id);
  }

  private static NamedToken token(ResultSet row) throws SQLException {
    OffsetDateTime used = row.getObject(10, OffsetDateTime.class);
    return new NamedToken(
        row.getObject(1, UUID.class),
        row.getString(2),
        row.getObject(3, UUID.class),
        row.getString(4),
        row.getBoolean(5),
        split(row.getString(6)),
        row.getString(7),
        row.getObject(8, OffsetDateTime.class).toInstant(),
        row.getObject(9, OffsetDateTime.class).toInstant(),
        used == null ? null : used.toInstant());
  }

  private static String joined(Set<Scope> scopes) {
    return scopes.stream().map(Scope::name).collect(Collectors.joining(","));
  }

  private static List<Scope> split(String scopes) {
    return Stream.of(scopes.split(",", -1)).map(Scope::valueOf).toList();
  }

  private static String claim(String secret, String scopes, boolean service, @Nullable UUID team) {
    return "token/%s/%s/%s/%s".formatted(Sha256.hex(secret), scopes, service, team);
  }
}
