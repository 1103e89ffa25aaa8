package org.countersign.app.notify;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.Sending;
import org.countersign.core.notify.Sending.DeliveryPage;
import org.countersign.core.notify.Sending.State;
import org.countersign.core.request.InboxItem.Need;
import org.jspecify.annotations.Nullable;

/** Shows the outbox, and sends a test or a failed delivery while its sender waits. */
@Service
public final class Deliveries {
  private static final int LARGEST_PAGE = 200;

  /** An address is not verified, so tests must not become a way to flood somebody else's. */
  private static final int TEST_MAILS_AN_HOUR = 20;

  private static final String SELECT =
      """
      select id, webhook_id is null,
        coalesce((select name from webhook where webhook.id = webhook_id), (select name from person where person.id = person_id)),
        need, (select name from team where team.id = team_id), item, state, attempts, problem, created_at, due_at
      from delivery where
      """;

  private final Database database;
  private final Outbox outbox;
  private final Clock clock;

  @Inject
  Deliveries(Database database, Outbox outbox, Clock clock) {
    this.database = database;
    this.outbox = outbox;
    this.clock = clock;
  }

  /** With {@code failing}, those that were given up or are being tried again. */
  public DeliveryPage list(Caller caller, boolean failing, @Nullable UUID after, int limit) {
    int size = Math.clamp(limit, 1, LARGEST_PAGE);
    return database.call(
        caller.organisation(),
        tx -> {
          Overseers.require(tx, caller);
          List<Sending> found =
              tx.list(
                  SELECT
                      + """
                      (not ? or (problem <> '' and state in ('PENDING', 'FAILED')))
                        and (?::uuid is null or (created_at, id) < (select created_at, id from delivery where id = ?::uuid))
                      order by created_at desc, id desc limit ?
                      """,
                  Deliveries::read,
                  failing,
                  after,
                  after,
                  size + 1);
          return new DeliveryPage(
              found.stream().limit(size).toList(),
              found.size() > size ? found.get(size - 1).id() : null);
        });
  }

  /** To the caller's own address. */
  public Sending testMail(Caller caller) {
    return send(
        caller,
        tx -> {
          People.holdEnabled(tx, caller.person());
          MailAddress to = MailAddresses.of(tx, caller.person());
          if (!to.served()) {
            throw Refusal.refused(
                "mail-server-missing",
                "The organisation has no mail server.",
                "An admin enters one under Notifications.");
          }
          if (to.address().isEmpty()) {
            throw Refusal.refused(
                "mail-address-missing",
                "You have no mail address.",
                "Enter yours under Notifications.");
          }
          if (tx.one(
                  "select count(*) from delivery where person_id = ? and need is null and created_at > ?",
                  row -> row.getLong(1),
                  caller.person(),
                  clock.instant().minus(Duration.ofHours(1)))
              >= TEST_MAILS_AN_HOUR) {
            throw Refusal.refused(
                "too-many-tests",
                "You have sent %d test mails within an hour.".formatted(TEST_MAILS_AN_HOUR),
                "Try again later.");
          }
          return newTest(tx, caller.person(), null);
        });
  }

  public Sending testWebhook(Caller caller, String name) {
    return send(
        caller,
        tx -> {
          Overseers.requireAdmin(tx, caller);
          return newTest(tx, null, Webhooks.named(tx, name).id());
        });
  }

  /** One more attempt, now. */
  public Sending retry(Caller caller, UUID id) {
    return send(
        caller,
        tx -> {
          Overseers.requireAdmin(tx, caller);
          return tx.first(
                  "select id from delivery where id = ? and need is not null and problem <> '' and state in ('PENDING', 'FAILED') for update",
                  _ -> id,
                  id)
              .orElseThrow(Deliveries::unknown);
        });
  }

  private Sending send(Caller caller, Function<Tx, UUID> delivery) {
    UUID id = outbox.sendNow(caller.organisation(), delivery);
    return database
        .call(caller.organisation(), tx -> tx.first(SELECT + "id = ?", Deliveries::read, id))
        .orElseThrow(Deliveries::unknown);
  }

  private UUID newTest(Tx tx, @Nullable UUID person, @Nullable UUID webhook) {
    return tx.one(
        "insert into delivery (person_id, webhook_id, item, occasion, created_at, due_at) values (?::uuid, ?::uuid, '', '', ?, ?) returning id",
        row -> row.getObject(1, UUID.class),
        person,
        webhook,
        clock.instant(),
        clock.instant());
  }

  private static Sending read(ResultSet row) throws SQLException {
    State state = State.valueOf(row.getString(7));
    return new Sending(
        row.getObject(1, UUID.class),
        row.getBoolean(2) ? Sending.Channel.MAIL : Sending.Channel.WEBHOOK,
        row.getString(3),
        row.getString(4) == null ? null : Need.valueOf(row.getString(4)),
        row.getString(5),
        row.getString(6),
        state,
        row.getInt(8),
        row.getString(9),
        row.getObject(10, OffsetDateTime.class).toInstant(),
        state == State.PENDING ? row.getObject(11, OffsetDateTime.class).toInstant() : null);
  }

  private static Refusal unknown() {
    return Refusal.notFound(
        "delivery-unknown",
        "There is no such delivery to send again.",
        "`countersign notify deliveries --failing` shows those that failed.");
  }
}
