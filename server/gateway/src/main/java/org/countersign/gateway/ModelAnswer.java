package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import java.io.EOFException;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.egress.Target;
import org.countersign.core.outage.Trouble;
import org.jspecify.annotations.Nullable;

/** A provider's answer on its way to the bot: masked, metered and guarded. */
final class ModelAnswer implements Delivery {
  /** A shorter key, such as a local model's "none", would mask words of the model's own. */
  private static final int SHORTEST_DISTINCT_KEY = 8;

  private final Origin origin;
  private final Target provider;
  private final ModelAccess access;
  private final Bill bill;
  private final ApiErrors errors;
  private final RunEvents events;
  private final GuardedRelay guarded;
  private boolean drained;

  /** Null once the usage is reported, and for a call that the provider turned down. */
  private @Nullable Meter meter;

  ModelAnswer(
      Origin origin,
      Target provider,
      ModelAccess access,
      Bill bill,
      RunEvents events,
      GuardedRelay guarded) {
    this.guarded = guarded;
    this.events = events;
    this.origin = origin;
    this.provider = provider;
    this.access = access;
    this.bill = bill;
    errors = new ApiErrors(access.api());
  }

  @Override
  public void relayTo(Client client) throws IOException, Declined {
    Optional<Delivery> held;
    try {
      held = relay(client);
    } finally {
      close();
    }
    // The provider is paid and let go before a person is waited for.
    if (held.isPresent()) {
      held.get().relayTo(client);
    }
  }

  private Optional<Delivery> relay(Client client) throws IOException, Declined {
    HttpResponse head = awaitHead();
    int status = head.status().code();
    boolean success = status < 300;
    boolean streamed =
        head.headers().get("content-type", "").toLowerCase(Locale.ROOT).contains("event-stream");
    if (success) {
      meter = new Meter(access.api(), streamed);
    } else {
      bill.cancel();
    }
    events.answered(Troubles.ofHead(head, provider));
    requireReadable(head);
    String key = access.key();
    KeyMask mask =
        new KeyMask(success && key != null && key.length() < SHORTEST_DISTINCT_KEY ? null : key);
    boolean endsByClosing = Origin.statedLength(head) < 0 && !isChunked(head);
    try {
      if (success) {
        return guarded.relay(
            () -> next(mask, endsByClosing), client, status, headers(head, mask), streamed);
      }
      client.startAnswer(status, headers(head, mask), streamed ? -1 : Origin.statedLength(head));
      for (byte[] piece = next(mask, endsByClosing);
          piece != null;
          piece = next(mask, endsByClosing)) {
        client.write(piece);
      }
      client.endAnswer();
      return Optional.empty();
    } catch (IOException e) {
      throw errors.outage(stop(client, streamed, cut(e)));
    } catch (Unreadable e) {
      String reason =
          "An answer was stopped by the rule answer-unreadable: %s.".formatted(e.getMessage());
      events.withheld(reason);
      throw errors.outage(stop(client, streamed, reason));
    }
  }

  private String stop(Client client, boolean streamed, String reason) throws IOException {
    if (!streamed) {
      meterTheRest();
    }
    settle();
    if (streamed) {
      client.write(errors.streamError(reason).getBytes(UTF_8));
    }
    return reason;
  }

  /** The next piece as the bot may see it, or null after the last. */
  private byte @Nullable [] next(KeyMask mask, boolean endsByClosing) throws IOException {
    if (drained) {
      return null;
    }
    byte[] piece = read(endsByClosing);
    drained = piece == null;
    return piece == null ? mask.rest() : mask.next(piece);
  }

  /** Meters the next piece. A failure here is the provider's, unlike one in writing to the bot. */
  private byte @Nullable [] read(boolean endsByClosing) throws IOException {
    try {
      byte[] piece = origin.readBody();
      if (piece == null || meter == null) {
        return piece;
      }
      meter.accept(piece);
      if (!meter.error().isEmpty()) {
        events.answered(Troubles.ofEvent(meter.error(), provider));
      } else if (origin.bodyEnded() && meter.unfinished()) {
        if (endsByClosing) {
          throw new EOFException("the connection ended before the stream did");
        }
        events.answered(
            Trouble.unavailable("The answer from %s ended unfinished.".formatted(provider)));
      }
      // The bot may make its next call as soon as it has this piece.
      if (origin.bodyEnded() || meter.ended()) {
        settle();
      }
      return piece;
    } catch (IOException e) {
      if (meter != null) {
        events.answered(Trouble.unavailable(cut(e)));
      }
      throw e;
    }
  }

  private String cut(IOException cause) {
    return "The answer from %s was cut: %s.".formatted(provider, Dialer.cause(cause));
  }

  /** A plain answer is paid for in full, even if the bot has hung up. */
  private void meterTheRest() {
    try {
      for (byte[] piece = origin.readBody(); piece != null; piece = origin.readBody()) {
        if (meter != null) {
          meter.accept(piece);
        }
      }
    } catch (IOException _) {
      // The provider's side is cut too, so the meter estimates.
    }
  }

  private HttpResponse awaitHead() throws Declined {
    try {
      return origin.awaitAnswer();
    } catch (IOException e) {
      String reason = "The provider at %s gave no answer: %s.".formatted(provider, Dialer.cause(e));
      events.answered(Trouble.unavailable(reason));
      throw errors.outage(reason);
    }
  }

  private void requireReadable(HttpResponse head) throws Declined {
    int status = head.status().code();
    if (status >= 300 && status < 400) {
      throw errors.misconfigured(
          "The provider at %s answered with a redirect (%d), and the key follows none."
                  .formatted(provider, status)
              + " Set base_url to the final address.");
    }
    if (!head.headers().getAll("content-encoding").stream().allMatch("identity"::equalsIgnoreCase)
        || !head.headers().getAll("transfer-encoding").stream()
            .allMatch("chunked"::equalsIgnoreCase)) {
      throw errors.misconfigured(
          "The provider at %s compressed its answer unasked, so it cannot be metered."
                  .formatted(provider)
              + " Turn its compression off.");
    }
  }

  private static boolean isChunked(HttpResponse head) {
    return head.headers().contains("transfer-encoding");
  }

  private static HttpHeaders headers(HttpResponse head, KeyMask mask) {
    HttpHeaders headers = new DefaultHttpHeaders();
    for (Map.Entry<String, String> header : HopHeaders.without(head.headers())) {
      headers.add(mask.in(header.getKey()), mask.in(header.getValue()));
    }
    headers.remove("set-cookie");
    if (head.status().code() == 401 || head.status().code() == 429) {
      // Claude Code would try a wrong key again for minutes, and the flow deals with a rate limit.

      headers.set("x-should-retry", "false");
    }
    return headers;
  }

  private void settle() {
    Meter unsettled = meter;
    meter = null;
    if (unsettled != null) {
      bill.settle(unsettled.settle(), unsettled.isWhole());
    }
  }

  private void close() {
    origin.close();
    settle();
    // Without any answer, nothing is known of the call.
    bill.settle(new Usage(0, 0, 0, 0), false);
  }
}
