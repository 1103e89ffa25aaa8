package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.notify.Deadline;
import org.countersign.app.permit.Permitted;
import org.countersign.app.post.Departures.Departure;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.text.Printable;
import org.countersign.gateway.ProxiedRequests;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/**
 * The way to a peer's inbox. An answer is only the network's word, so an envelope is sent again,
 * with growing pauses, until its signed receipt comes or it expires.
 */
@Service
final class ByHttps {
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);
  private static final Duration AFTER_FAILURE_AT_MOST = Duration.ofHours(1);
  private static final Duration FOR_RECEIPT = Duration.ofMinutes(1);
  private static final Duration FOR_RECEIPT_AT_MOST = Duration.ofDays(1);
  private static final Duration LONGEST = Duration.ofMinutes(3);
  private static final int SILENCE_MILLIS = 30_000;
  private static final int MOST_A_ROUND = 100;
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern CODE = Pattern.compile("[a-z-]{1,40}");

  /** A receipt gets no receipt, so it goes again only when its envelope comes again. */
  private static final String UNCONFIRMED = "(state = 'QUEUED' or kind <> 'RECEIPT')";

  private static final String DUE = UNCONFIRMED + " and (due_at is null or due_at <= ?)";

  /** {@code general} is whether the others would fare no better. */
  private record Failure(String reason, boolean general) {}

  private record Attempt(Departure departure, int before) {}

  private final Database database;
  private final Decisions decisions;
  private final Departures departures;
  private final Permitted permitted;
  private final Uplink uplink;

  @Inject
  ByHttps(
      Database database,
      Decisions decisions,
      Departures departures,
      Permitted permitted,
      Uplink uplink) {
    this.database = database;
    this.decisions = decisions;
    this.departures = departures;
    this.permitted = permitted;
    this.uplink = uplink;
  }

  /** Ends the pauses of what waits for this peer. */
  static void hurry(Tx tx, TeamId team, Peer peer) {
    tx.update(
        "update envelope set due_at = null where team_id = ? and peer = ? and %s and %s"
            .formatted(Departures.OPEN, UNCONFIRMED),
        team.team(),
        peer.name());
  }

  /** Sends what is due, oldest first. Returns the reason of the last failure. */
  Optional<String> send(TeamId team, Peer peer) {
    Instant start = decisions.now();
    Failure last = null;
    for (int sent = 0; sent < MOST_A_ROUND && (last == null || !last.general()); sent++) {
      Attempt attempt =
          database.call(team.organisation(), tx -> claim(tx, team, peer, start)).orElse(null);
      if (attempt == null) {
        break;
      }
      Failure failure = post(team, peer, attempt.departure().line()).orElse(null);
      database.run(team.organisation(), tx -> settle(decisions.lock(tx, team), attempt, failure));
      last = failure == null ? last : failure;
    }
    return Optional.ofNullable(last).map(Failure::reason);
  }

  /** If this server dies now, another takes it up once the attempt cannot last any longer. */
  private Optional<Attempt> claim(Tx tx, TeamId team, Peer peer, Instant start) {
    if (!departures.has(tx, team, peer, DUE, start)) {
      return Optional.empty();
    }
    return departures.next(decisions.lock(tx, team), peer, 1, 0, DUE, start).stream()
        .findFirst()
        .map(next ->
            new Attempt(
                next,
                tx.one(
                    "update envelope set attempts = attempts + 1, due_at = ? where id = ? returning attempts - 1",
                    row -> row.getInt(1),
                    decisions.now().plus(LONGEST),
                    next.stored().key())));
  }

  private void settle(LockedTeam team, Attempt attempt, @Nullable Failure failure) {
    StoredEnvelope stored = attempt.departure().stored();
    if (failure == null) {
      Departures.sent(team, List.of(stored.id()), Way.HTTPS, null, Authority.SERVER);
      team.tx()
          .update(
              "update envelope set due_at = ? where id = ?",
              after(attempt, FOR_RECEIPT, FOR_RECEIPT_AT_MOST),
              stored.key());
      return;
    }
    team.tx()
        .update(
            "update envelope set due_at = ?, remark = ? where team_id = ? and peer = ? and %s and (id = ? or (? and %s))"
                .formatted(Departures.OPEN, DUE),
            after(attempt, AFTER_FAILURE, AFTER_FAILURE_AT_MOST),
            Printable.clip(Printable.line(failure.reason()), Outbox.LONGEST_REMARK),
            team.id().team(),
            stored.peer(),
            stored.key(),
            failure.general(),
            decisions.now());
  }

  private Instant after(Attempt attempt, Duration first, Duration longest) {
    Duration doubled = first.multipliedBy(1L << Math.min(attempt.before(), 20));
    return decisions.now().plus(doubled.compareTo(longest) < 0 ? doubled : longest);
  }

  /** It follows no redirect. */
  private Optional<Failure> post(TeamId team, Peer peer, String line) {
    String url = Objects.requireNonNull(peer.terms().route().address());
    Target target = Target.ofUrl(url).orElseThrow();
    byte[] body = (line + "\n").getBytes(UTF_8);
    ProxiedRequests requests = uplink.requests();
    try (var _ = new Deadline(LONGEST, requests::close)) {
      requireTls(url);
      EgressDecision decision =
          uplink.decide(target, permitted.of(team.organisation()).covers(target));
      if (decision instanceof EgressDecision.Deny deny) {
        return Optional.of(new Failure(deny.reason(), true));
      }
      HttpURLConnection request =
          requests.open(URI.create(url).toURL(), target, (EgressDecision.Allow) decision);
      request.setRequestMethod("POST");
      request.setReadTimeout(SILENCE_MILLIS);
      request.setDoOutput(true);
      request.setFixedLengthStreamingMode(body.length);
      request.setRequestProperty("Content-Type", "application/json");
      request.setRequestProperty("User-Agent", "Countersign");
      request.getOutputStream().write(body);
      return answer(request.getResponseCode(), request.getHeaderField(PeerInbox.REFUSAL), target);
    } catch (IOException e) {
      String why = Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
      return Optional.of(new Failure("Sending to %s failed (%s).".formatted(target, why), true));
    } catch (Refusal refusal) {
      return Optional.of(new Failure(refusal.getMessage(), true));
    }
  }

  private static Optional<Failure> answer(int status, @Nullable String code, Target target) {
    if (status / 100 == 2) {
      return Optional.empty();
    }
    if (code != null && CODE.matcher(code).matches()) {
      return Optional.of(new Failure("The peer's inbox refused it as %s.".formatted(code), false));
    }
    return Optional.of(
        new Failure(
            "The receiver at %s answered with the HTTP status %d.".formatted(target, status),
            status != HttpURLConnection.HTTP_ENTITY_TOO_LARGE));
  }

  static void requireTls(String url) {
    if (url.regionMatches(true, 0, "http:", 0, 5)
        && Target.ofUrl(url)
            .filter(target -> LOOPBACK.matcher(target.host().text()).matches())
            .isEmpty()) {
      throw Refusal.refused(
          "https-needed",
          "Plain http goes only to this machine.",
          "Give the peer an https:// address.");
    }
  }
}
