package org.countersign.app.people;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** An organisation's record of who was let in, given a role or a token, or shut out. */
@Service
public final class PeopleRecord {
  /** The actor who is of another organisation, and so has no name in this one. */
  static final String OPERATOR = "the operator";

  public static final String IDENTITY_PROVIDER = "the identity provider";

  private static final int LONGEST_PAGE = 1000;

  /** Each sentence takes the actor, the person and the detail. */
  public enum Kind implements Named {
    ORGANISATION_MADE("%1$s made the organisation."),
    INVITED("%1$s invited %2$s."),
    LINK_ISSUED("%1$s issued a new link for %2$s."),
    LINK_WITHDRAWN("%1$s withdrew the link for %2$s."),
    INVITATION_USED("%2$s signed in with the link that was issued for them."),
    DISABLED("%1$s disabled %2$s."),
    ROLE_GIVEN("%1$s gave %2$s the role %3$s."),
    ROLE_TAKEN("%1$s took the role %3$s from %2$s."),
    TOKEN_MADE("%1$s made the token %3$s."),
    TOKEN_REVOKED("%1$s revoked the token %3$s of %2$s."),
    JOINED("%1$s signed %2$s in for the first time."),
    LEFT("%1$s no longer has %2$s in a group of this organisation. Their tokens have ended."),
    GROUPS_LEFT_OUT("%1$s left out the groups of %2$s, who could therefore not sign in."),
    ROSTER_UNCHANGED(
        "The roster of %3$s could not follow the groups of %2$s. They may be its last admin or approver.");

    private final String sentence;

    Kind(String sentence) {
      this.sentence = sentence;
    }
  }

  /** {@code text} says it all in one sentence. */
  public record Line(
      long position,
      Instant at,
      Kind kind,
      String actor,
      @Nullable UUID person,
      String detail,
      String text) {}

  /** Newest first. {@code next} is the {@code after} of the next page, if there is one. */
  public record Lines(List<Line> lines, @Nullable Long next) {}

  private final Database database;
  private final Clock clock;

  @Inject
  PeopleRecord(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public void add(Tx tx, String actor, Kind kind, @Nullable UUID person, String detail) {
    add(tx, clock.instant(), actor, kind, person, detail);
  }

  /** For what the identity provider says again with every token. */
  public void addOnceADay(Tx tx, Kind kind, @Nullable UUID person, String detail) {
    String sql =
        "select 1 from people_record where person_id is not distinct from ?::uuid and kind = ? and detail = ? and at > ? limit 1";
    if (tx.first(
            sql,
            row -> true,
            person,
            kind.name(),
            detail,
            clock.instant().minus(Duration.ofDays(1)))
        .isEmpty()) {
      add(tx, IDENTITY_PROVIDER, kind, person, detail);
    }
  }

  static void add(
      Tx tx, Instant at, String actor, Kind kind, @Nullable UUID person, String detail) {
    // Last in the transaction, so that no other lock is taken after this one.
    tx.beforeCommit(() -> {
      tx.lock("people-record/" + tx.organisation());
      tx.update(
          """
          insert into people_record (position, at, actor, kind, person_id, detail)
          select coalesce(max(position), 0) + 1, ?, ?, ?, ?::uuid, ? from people_record
          """,
          at,
          actor,
          kind.name(),
          person,
          detail);
    });
  }

  /** All of it for admins and auditors, and for anybody else the lines about them. */
  public Lines read(Caller caller, @Nullable Long after, int limit) {
    int most = Math.clamp(limit, 1, LONGEST_PAGE);
    return database.call(
        caller.organisation(),
        tx -> {
          List<Line> lines =
              tx.list(
                  """
                  select position, at, kind, actor, person_id, detail from people_record
                  where position < ? and (? or person_id = ?) order by position desc limit ?
                  """,
                  row -> line(tx, row),
                  after == null ? Long.MAX_VALUE : after,
                  People.find(tx, caller.person()).oversees(),
                  caller.person(),
                  most + 1);
          return lines.size() > most
              ? new Lines(lines.subList(0, most), lines.get(most - 1).position())
              : new Lines(lines, null);
        });
  }

  private static Line line(Tx tx, ResultSet row) throws SQLException {
    Kind kind = Kind.valueOf(row.getString(3));
    String actor = row.getString(4);
    UUID person = row.getObject(5, UUID.class);
    String by =
        People.idOf(actor).isPresent()
            ? People.nameOf(tx, actor)
            : Character.toUpperCase(actor.charAt(0)) + actor.substring(1);
    String about = person == null ? "somebody" : People.nameOf(tx, People.ACTOR_PREFIX + person);
    return new Line(
        row.getLong(1),
        row.getObject(2, OffsetDateTime.class).toInstant(),
        kind,
        actor,
        person,
        row.getString(6),
        kind.sentence.formatted(by, about, row.getString(6)));
  }
}
