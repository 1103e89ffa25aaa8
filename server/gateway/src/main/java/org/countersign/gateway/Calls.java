package org.countersign.gateway;

import static java.lang.System.Logger.Level.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.gateway.Ruling.Denied;

/** The tool calls of one answer, in their order. */
final class Calls {
  static final int MOST = 256;

  private static final System.Logger LOG = System.getLogger(Calls.class.getName());

  private final List<PendingCall> calls = new ArrayList<>();
  private final Guard guard;
  private final Consumer<String> notes;

  /** {@code notes} hears of the denials that are not the guard's own. */
  Calls(Guard guard, Consumer<String> notes) {
    this.guard = guard;
    this.notes = notes;
  }

  PendingCall begin(String id, String name, boolean freeForm) throws Unreadable {
    if (calls.size() == MOST) {
      throw new Unreadable("it holds more than %d tool calls".formatted(MOST));
    }
    PendingCall call = new PendingCall(id, name, freeForm);
    calls.add(call);
    return call;
  }

  Stream<PendingCall> stream() {
    return calls.stream();
  }

  boolean areComplete() {
    return calls.stream().allMatch(PendingCall::isComplete);
  }

  boolean areRuled() {
    return calls.stream().allMatch(PendingCall::isRuled);
  }

  boolean areDecided() {
    return calls.stream().allMatch(call -> call.outcome() != null);
  }

  List<CompletableFuture<Ruling.Final>> holds() {
    return calls.stream().flatMap(call -> call.hold().stream()).toList();
  }

  void rule() {
    calls.stream().filter(call -> !call.isRuled()).forEach(call -> call.rule(ruling(call)));
  }

  private Ruling ruling(PendingCall call) {
    Denied flaw = call.flaw();
    if (flaw != null) {
      return noted(flaw);
    }
    try {
      return Objects.requireNonNull(guard.judge(call.toolCall()));
    } catch (RuntimeException | StackOverflowError e) {
      // Its message may quote the call.
      LOG.log(WARNING, "The guard failed with {0}", e.getClass().getName());
      return noted(Denials.NO_RULING);
    }
  }

  private Denied noted(Denied denied) {
    notes.accept(
        "A tool call was denied by the rule %s. %s".formatted(denied.rule(), denied.reason()));
    return denied;
  }

  void carryOut() {
    calls.forEach(PendingCall::carryOut);
  }

  /** None of them will run any more. */
  void abandon() {
    holds().forEach(hold -> hold.cancel(false));
  }
}
