package org.countersign.app.notify;

import jakarta.inject.Inject;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.people.People;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.Sending.State;
import org.countersign.core.request.InboxItem.Need;
import org.countersign.core.serving.ServerSettings;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/**
 * Empties the outbox. An attempt is claimed in one transaction, made outside any, and settled in
 * another. One whose server died is due again when its claim ends, so a delivery may come twice.
 */
@Service
final class Outbox {
  /** Together a little over two days, so that a weekend's outage loses nothing. */
  static final List<Duration> PAUSES =
      Stream.of("PT10S", "PT1M", "PT5M", "PT30M", "PT2H", "PT6H", "PT18H", "PT36H")
          .map(Duration::parse)
          .toList();

  static final Duration CLAIM = Duration.ofMinutes(3);
  private static final Duration KEPT = Duration.ofDays(30);

  /** Deliveries that share a receiver: those of one webhook, or else an organisation's mail. */
  record Lane(UUID organisation, @Nullable UUID webhook) {}

  private record Claim(@Nullable UUID person, @Nullable UUID webhook, int attempt, Notice notice) {}

  private final Database database;
  private final Permitted permitted;
  private final MailServers servers;
  private final Webhooks webhooks;
  private final Uplink uplink;
  private final Clock clock;
  private final @Nullable URI console;

  @Inject
  Outbox(
      Database database,
      Permitted permitted,
      MailServers servers,
      Webhooks webhooks,
      Uplink uplink,
      Clock clock,
      ServerSettings settings) {
    this.database = database;
    this.permitted = permitted;
    this.servers = servers;
    this.webhooks = webhooks;
    this.uplink = uplink;
    this.clock = clock;
    this.console = settings.publicUrl();
  }

  List<Lane> due(UUID organisation) {
    return database.call(
        organisation,
        tx -> {
          tx.update("delete from delivery where created_at < ?", clock.instant().minus(KEPT));
          return tx.list(
              "select distinct webhook_id from delivery where state = 'PENDING' and due_at <= ?",
              row -> new Lane(organisation, row.getObject(1, UUID.class)),
              clock.instant());
        });
  }

  /** Makes the lane's oldest attempt that is due. Returns whether there was one. */
  boolean sendNext(Lane lane) {
    Optional<Claim> claim =
        database.call(
            lane.organisation(),
            tx ->
                tx.first(
                        """
                        select id from delivery where state = 'PENDING' and due_at <= ? and webhook_id is not distinct from ?::uuid
                        order by due_at limit 1 for update skip locked
                        """,
                        row -> row.getObject(1, UUID.class),
                        clock.instant(),
                        lane.webhook())
                    .map(id -> claim(tx, id)));
    claim.ifPresent(one -> attempt(lane.organisation(), one));
    return claim.isPresent();
  }

  /** Makes an attempt now, for somebody who waits for its outcome. Returns the delivery's id. */
  UUID sendNow(UUID organisation, Function<Tx, UUID> delivery) {
    Claim claim = database.call(organisation, tx -> claim(tx, delivery.apply(tx)));
    attempt(organisation, claim);
    return claim.notice().id();
  }

  private Claim claim(Tx tx, UUID id) {
    return tx.one(
        """
        update delivery set state = 'PENDING', attempts = attempts + 1, due_at = ? where id = ?
        returning person_id, webhook_id, attempts, created_at, (select name from organisation), need,
          coalesce((select name from team where team.id = team_id), ''), item
        """,
        row ->
            new Claim(
                row.getObject(1, UUID.class),
                row.getObject(2, UUID.class),
                row.getInt(3),
                new Notice(
                    id,
                    row.getObject(4, OffsetDateTime.class).toInstant(),
                    row.getString(5),
                    row.getString(6) == null ? null : Need.valueOf(row.getString(6)),
                    row.getString(7),
                    row.getString(8),
                    console)),
        clock.instant().plus(CLAIM),
        id);
  }

  private void attempt(UUID organisation, Claim claim) {
    try {
      settle(
          organisation,
          claim,
          send(organisation, claim) ? State.SENT : State.OBSOLETE,
          "",
          Duration.ZERO);
    } catch (Undelivered failure) {
      fail(organisation, claim, failure);
    } catch (Refusal keyLost) {
      fail(organisation, claim, new Undelivered(keyLost.getMessage()));
    }
  }

  /** Returns false if its recipient is gone. */
  private boolean send(UUID organisation, Claim claim) throws Undelivered {
    Permits permits = permitted.of(organisation);
    UUID webhook = claim.webhook();
    if (webhook != null) {
      WebhookSender.Receiver receiver =
          database.call(organisation, tx -> webhooks.receiver(tx, webhook)).orElse(null);
      if (receiver == null) {
        return false;
      }
      new WebhookSender(uplink, clock).send(receiver, permits, claim.notice());
      return true;
    }
    UUID person = Objects.requireNonNull(claim.person());
    MailAddress to = database.call(organisation, tx -> MailAddresses.of(tx, person));
    MailSender.Account account = database.call(organisation, servers::account).orElse(null);
    if (account == null
        || to.address().isEmpty()
        || database.call(organisation, tx -> People.find(tx, person).disabled())) {
      return false;
    }
    new MailSender(uplink).send(account, permits, to, claim.notice());
    return true;
  }

  private void fail(UUID organisation, Claim claim, Undelivered failure) {
    boolean last =
        failure.isForGood() || claim.notice().need() == null || claim.attempt() > PAUSES.size();
    settle(
        organisation,
        claim,
        last ? State.FAILED : State.PENDING,
        String.valueOf(failure.getMessage()),
        last ? Duration.ZERO : PAUSES.get(claim.attempt() - 1));
  }

  /** A failure counts only for the newest claim, and does not revive what has become obsolete. */
  private void settle(UUID organisation, Claim claim, State state, String problem, Duration pause) {
    database.run(
        organisation,
        tx ->
            tx.update(
                "update delivery set state = ?, problem = ?, due_at = ? where id = ? and (? or (attempts = ? and state = 'PENDING'))",
                state.name(),
                problem,
                clock.instant().plus(pause),
                claim.notice().id(),
                state == State.SENT,
                claim.attempt()));
  }
}
