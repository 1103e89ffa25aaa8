package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.countersign.gateway.CallFinder.Turn;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lets a model's answer through in its order, and each tool call only after its ruling. Calls that
 * follow one another wait for the last, so that a harness has run none of them if it must ask
 * again.
 */
final class GuardedAnswer implements AutoCloseable {
  private final boolean streamed;
  private final Calls calls;
  private final CallFinder finder;
  private final Allowance room;
  private final EventSplitter splitter = new EventSplitter();
  private final ByteArrayOutputStream plain = new ByteArrayOutputStream();
  private final List<Event> withheld = new ArrayList<>();
  private long taken;
  private boolean ended;
  private boolean failed;

  GuardedAnswer(Endpoint endpoint, boolean streamed, Calls calls, Allowance room) {
    this.streamed = streamed;
    this.calls = calls;
    this.room = room;
    finder = CallFinder.of(endpoint, calls);
  }

  /** Returns what may be passed on now. */
  byte[] accept(byte[] bytes) throws Unreadable {
    if (!room.take(bytes.length)) {
      throw new Unreadable("it is too large, alone or with the run's other answers");
    }
    taken += bytes.length;
    ByteArrayOutputStream passing = new ByteArrayOutputStream();
    if (streamed) {
      for (Event event : splitter.accept(bytes)) {
        read(event, passing);
      }
    } else {
      plain.writeBytes(bytes);
    }
    return passing.toByteArray();
  }

  /** The provider's answer has ended. Returns the rest of it, unless that {@link #isHeld}. */
  byte[] finish() throws Unreadable {
    ByteArrayOutputStream passing = new ByteArrayOutputStream();
    if (streamed) {
      // Some clients read a last event that no blank line ends.
      read(Event.ofStream(splitter.rest()), passing);
      if (!failed && !calls.areRuled() && !finder.end()) {
        throw new Unreadable("it ends in the middle of its tool calls");
      }
    } else if (plain.size() > 0) {
      Event answer = Event.ofPlainAnswer(plain.toByteArray());
      finder.readPlain(answer, answer.fields().json());
      withheld.add(answer);
    }
    ended = true;
    if (!failed) {
      calls.rule();
      release(passing);
    }
    return passing.toByteArray();
  }

  private void read(Event event, ByteArrayOutputStream passing) throws Unreadable {
    if (failed) {
      return;
    }
    Turn turn = turnOf(event);
    if (turn == Turn.FAILURE) {
      failed = true;
      withheld.clear();
      calls.abandon();
      passing.writeBytes(event.bytes());
      return;
    }
    withheld.add(event);
    if (turn == Turn.END) {
      ended = true;
      var _ = finder.end();
    }
    if (turn == Turn.END || (turn == Turn.CONTENT && calls.areComplete())) {
      calls.rule();
    }
    if (turn != Turn.CALL) {
      release(passing);
    }
  }

  private Turn turnOf(Event event) throws Unreadable {
    Event.Fields fields = event.fields();
    if (fields.data().isEmpty()) {
      return Turn.NOTHING;
    }
    if (fields.data().equals("[DONE]")) {
      return Turn.END;
    }
    ObjectNode data = fields.json();
    Turn turn = finder.read(event, data);
    // A client may skip an event by its name, and would then run other arguments than were judged.
    if (turn == Turn.CALL
        && !List.of("", "message", Exact.text(data, "type")).contains(fields.name())) {
      throw new Unreadable("a piece of a tool call comes under another event's name");
    }
    return turn;
  }

  private void release(ByteArrayOutputStream passing) {
    if (withheld.isEmpty() || !calls.areDecided()) {
      return;
    }
    calls.carryOut();
    withheld.forEach(event -> passing.writeBytes(event.bytes()));
    // A call's arguments are kept for its copies, so only what comes before the first frees its
    // room.
    if (calls.stream().findAny().isEmpty()) {
      room.giveBack(withheld.getFirst().size());
      taken -= withheld.getFirst().size();
    }
    withheld.clear();
  }

  boolean isStreamed() {
    return streamed;
  }

  boolean withholds() {
    return !withheld.isEmpty();
  }

  /** Whether a call has been held, and keeps the answer back. */
  boolean awaitsPerson() {
    return withholds() && !calls.holds().isEmpty();
  }

  /** Whether the model has said all, and the rest waits for a person alone. */
  boolean isHeld() {
    return ended && withholds() && calls.areRuled();
  }

  /** Completes, also by failing, once no call is held any more. */
  CompletableFuture<?> decisions() {
    return CompletableFuture.allOf(calls.holds().toArray(CompletableFuture<?>[]::new));
  }

  byte[] heartbeat() {
    return streamed ? finder.heartbeat().getBytes(UTF_8) : plainHeartbeat();
  }

  /** White space may stand before any JSON. */
  static byte[] plainHeartbeat() {
    return new byte[] {' '};
  }

  /** What was held, as it has been decided. */
  byte[] rest() {
    calls.carryOut();
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    withheld.forEach(event -> rest.writeBytes(event.bytes()));
    return rest.toByteArray();
  }

  /** The same, with its parts numbered from 0, as in an answer that has nothing before them. */
  byte[] restAlone() throws Unreadable {
    if (!streamed) {
      return rest();
    }
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    int first = -1;
    for (Event event : new EventSplitter().accept(rest())) {
      ObjectNode data = Exact.object(event.fields().data());
      int number = data == null ? -1 : Exact.position(data, finder.numbering());
      first = first < 0 ? number : first;
      if (data == null || number < 0) {
        rest.writeBytes(event.bytes());
      } else if (number >= first) {
        rest.writeBytes(Event.frame(data.put(finder.numbering(), number - first)));
      }
    }
    return rest.toByteArray();
  }

  @Override
  public void close() {
    calls.abandon();
    room.giveBack(taken);
    taken = 0;
  }
}
