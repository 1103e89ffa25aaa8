package org.countersign.gateway;

import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.util.Optional;
import org.countersign.gateway.HeldAnswer.Lacks;
import org.jspecify.annotations.Nullable;

/** Takes one successful answer through the guard to the client. */
final class GuardedRelay {
  private final HeldAnswers held;
  private final Endpoint endpoint;
  private final Conversation asked;
  private long lastWrite = System.nanoTime();
  private @Nullable IOException hungUp;

  /** The provider's answer, piece by piece, and null after the last. */
  interface Source {
    byte @Nullable [] next() throws IOException;
  }

  GuardedRelay(HeldAnswers held, Endpoint endpoint, Conversation asked) {
    this.held = held;
    this.endpoint = endpoint;
    this.asked = asked;
  }

  /** Reads all that the model says. Returns what is left to deliver, if a call is held. */
  Optional<Delivery> relay(
      Source source, Client client, int status, HttpHeaders headers, boolean streamed)
      throws IOException, Unreadable {
    GuardedAnswer answer = held.guard(endpoint, streamed);
    Passed passed = held.passed();
    Delivery rest = null;
    try {
      headers.remove("content-length");
      if (streamed) {
        client.startAnswer(status, headers.copy(), -1);
      }
      for (byte[] piece = source.next();
          piece != null;
          piece = answer.isHeld() ? null : source.next()) {
        pass(answer.accept(piece), answer, passed, client);
      }
      byte[] last = answer.isHeld() ? new byte[0] : answer.finish();
      if (!streamed && !answer.isHeld()) {
        client.startAnswer(status, headers, last.length);
      }
      pass(last, answer, passed, client);
      if (answer.isHeld()) {
        HeldAnswer kept = new HeldAnswer(status, headers, answer, passed);
        rest = held.keep(kept, asked, streamed ? Lacks.NOTHING : Lacks.ALL);
      } else {
        client.endAnswer();
      }
      return Optional.ofNullable(rest);
    } finally {
      if (rest == null) {
        answer.close();
        passed.close();
      }
    }
  }

  private void pass(byte[] bytes, GuardedAnswer answer, Passed passed, Client client)
      throws IOException {
    if (bytes.length > 0) {
      passed.add(bytes);
      write(bytes, client);
    } else if (answer.isStreamed()
        && answer.withholds()
        && System.nanoTime() - lastWrite > HeldAnswer.HEARTBEAT.toNanos()) {
      // A model can take minutes to write one call.
      write(answer.heartbeat(), client);
    }
    // An answer that a person is asked about is worth reading to its end, for a client that comes
    // back.
    if (hungUp != null && !answer.awaitsPerson()) {
      throw hungUp;
    }
  }

  private void write(byte[] bytes, Client client) {
    lastWrite = System.nanoTime();
    try {
      client.write(bytes);
    } catch (IOException e) {
      hungUp = e;
    }
  }
}
