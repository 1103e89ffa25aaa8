package org.countersign.gateway;

import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An answer that is paid for and waits for a person. It goes to whoever has asked for it last. */
final class HeldAnswer implements AutoCloseable {
  /** Far below any client's patience, and it costs a few bytes. */
  static final Duration HEARTBEAT = Duration.ofSeconds(1);

  private final int status;
  private final HttpHeaders headers;
  private final GuardedAnswer answer;
  private final Passed passed;
  private final CompletableFuture<?> decisions;
  private int lastTurn;
  private boolean closed;

  /** What a client needs before the rest. */
  enum Lacks {
    /** It is the one that has been sent a stream's beginning. */
    NOTHING,
    ALL,
    /** It asks again, and has kept the text that it was sent. */
    OPENING
  }

  HeldAnswer(int status, HttpHeaders headers, GuardedAnswer answer, Passed passed) {
    this.status = status;
    this.headers = headers;
    this.answer = answer;
    this.passed = passed;
    decisions = answer.decisions();
    var _ = decisions.whenComplete((_, _) -> wake());
  }

  /** Taken when a request is matched with the answer, since an earlier one may be served later. */
  synchronized int nextTurn() {
    notifyAll();
    return ++lastTurn;
  }

  /**
   * Returns once the client has it all. If it throws, another client can still be served.
   *
   * @param streamDropped whether it asks again without the stream that it first asked for
   */
  void serve(Client client, int turn, Lacks lacks, boolean streamDropped) throws IOException {
    byte[] before;
    boolean alone;
    synchronized (this) {
      byte[] all = lacks == Lacks.ALL ? passed.all() : null;
      alone = lacks != Lacks.NOTHING && all == null;
      before = all == null ? passed.opening() : all;
    }
    boolean joined = streamDropped && answer.isStreamed();
    if (joined) {
      client.startAnswer(status, headers.copy().set("Content-Type", "application/json"), -1);
    } else if (lacks != Lacks.NOTHING) {
      client.startAnswer(status, headers.copy(), -1);
      client.write(before);
    }
    try {
      byte[] rest = awaitRest(turn, alone);
      for (; rest == null; rest = awaitRest(turn, alone)) {
        client.write(joined ? GuardedAnswer.plainHeartbeat() : answer.heartbeat());
      }
      client.write(joined ? PlainMessage.of(before, rest) : rest);
    } catch (Unreadable e) {
      throw new IllegalStateException("An answer that was read cannot be read again.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Null when a heartbeat is due. */
  @SuppressWarnings("WaitNotInLoop")
  private synchronized byte @Nullable [] awaitRest(int turn, boolean alone)
      throws IOException, InterruptedException, Unreadable {
    if (isFor(turn) && !decisions.isDone()) {
      wait(HEARTBEAT.toMillis());
    }
    if (!isFor(turn)) {
      throw new IOException("The held answer was dropped, or another request has taken it.");
    }
    if (!decisions.isDone()) {
      return null;
    }
    return alone ? answer.restAlone() : answer.rest();
  }

  private boolean isFor(int turn) {
    return !closed && turn == lastTurn;
  }

  private synchronized void wake() {
    notifyAll();
  }

  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
    answer.close();
    passed.close();
  }
}
