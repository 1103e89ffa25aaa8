package org.countersign.gateway;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.countersign.core.guard.ToolCall;
import org.countersign.gateway.Ruling.Denied;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One tool call of an answer, from its first piece to its ruling. */
final class PendingCall {
  static final int LONGEST = 2 << 20;

  private final String id;
  private final boolean freeForm;
  private final StringBuilder pieces = new StringBuilder();

  /** Each takes the call out of one event. */
  private final List<Consumer<Denied>> edits = new ArrayList<>();

  private String name;
  private @Nullable String stated;
  private @Nullable Denied flaw;
  private boolean complete;
  private @Nullable Ruling ruling;

  PendingCall(String id, String name, boolean freeForm) {
    this.id = id;
    this.name = name;
    this.freeForm = freeForm;
  }

  String id() {
    return id;
  }

  String name() {
    return name;
  }

  boolean isFreeForm() {
    return freeForm;
  }

  boolean isComplete() {
    return complete;
  }

  boolean isFlawed() {
    return flaw != null;
  }

  boolean isRuled() {
    return ruling != null;
  }

  boolean hasPieces() {
    return !pieces.isEmpty();
  }

  String arguments() {
    String text = stated == null ? pieces.toString() : stated;
    return text.isBlank() && !freeForm ? "{}" : text;
  }

  void append(String piece) throws Unreadable {
    if (complete) {
      throw new Unreadable("a tool call goes on after its end");
    }
    pieces.append(piece);
  }

  /** A name may come late, and be repeated, but never change. */
  void named(String given) throws Unreadable {
    if (name.isEmpty() && ruling == null) {
      name = given;
    } else if (!given.isEmpty() && !given.equals(name)) {
      spoil(Denials.UNREADABLE);
    }
  }

  /** All its arguments at once. Clients differ in which copy they run, so all must agree. */
  void state(String arguments) throws Unreadable {
    if (stated == null && ruling == null) {
      stated = arguments;
    } else if (!has(arguments)) {
      spoil(Denials.UNREADABLE);
    }
  }

  boolean has(String arguments) {
    String own = arguments();
    if (own.equals(arguments)) {
      return true;
    }
    ObjectNode json = freeForm ? null : Exact.object(own);
    return json != null && json.equals(Exact.object(arguments.isBlank() ? "{}" : arguments));
  }

  /** It will be denied, and the guard is not asked. */
  void spoil(Denied reason) throws Unreadable {
    if (ruling != null) {
      throw new Unreadable("a tool call changes after its end");
    }
    flaw = flaw == null ? reason : flaw;
  }

  void complete() {
    complete = true;
  }

  void ifDenied(Consumer<Denied> edit) {
    edits.add(edit);
  }

  /** Why the guard cannot judge it; null if it can. */
  @Nullable Denied flaw() {
    if (flaw != null) {
      return flaw;
    }
    if (!complete) {
      return Denials.CUT;
    }
    String arguments = arguments();
    if (arguments.length() > LONGEST) {
      return Denials.TOO_LARGE;
    }
    boolean readable =
        !name.isBlank()
            && (freeForm || Exact.object(arguments) != null)
            && (stated == null || pieces.isEmpty() || has(pieces.toString()));
    return readable ? null : Denials.UNREADABLE;
  }

  ToolCall toolCall() {
    return new ToolCall(name, arguments());
  }

  void rule(Ruling given) {
    ruling = given;
    complete = true;
  }

  /** Null until it is ruled on, and while it is held. */
  Ruling.@Nullable Final outcome() {
    return switch (ruling) {
      case null -> null;
      case Ruling.Final last -> last;
      case Ruling.Held(var held) ->
          held.isDone()
              ? held.handle((last, _) -> last == null ? Denials.NO_RULING : last).join()
              : null;
    };
  }

  Optional<CompletableFuture<Ruling.Final>> hold() {
    return ruling instanceof Ruling.Held(var held) ? Optional.of(held) : Optional.empty();
  }

  /** Edits the events that have come so far. All but an allowed call is taken out of them. */
  void carryOut() {
    Ruling.Final outcome = outcome();
    if (!(outcome instanceof Ruling.Allowed)) {
      edits.forEach(
          edit -> edit.accept(outcome instanceof Denied denied ? denied : Denials.NO_RULING));
    }
    edits.clear();
  }
}
