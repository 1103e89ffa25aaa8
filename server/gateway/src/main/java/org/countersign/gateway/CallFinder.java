package org.countersign.gateway;

import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the tool calls in one answer, and knows how to take each out again. One for each API. */
sealed interface CallFinder permits MessagesCalls, ResponsesCalls, ChatCalls {
  Pattern CALL_TYPE = Pattern.compile("(?i)tool|call|function|arguments|request|(^|_)use($|_)");
  List<String> CALL_MEMBERS =
      List.of("name", "call_id", "input", "arguments", "action", "operation", "command");

  /** What an event is to the calls around it. */
  enum Turn {
    /** A piece of one. */
    CALL,
    /** Text, thinking or the like, which should not wait for the end. */
    CONTENT,
    NOTHING,
    END,
    /** The provider gives up, so what is withheld is dropped. */
    FAILURE
  }

  static CallFinder of(Endpoint endpoint, Calls calls) {
    return switch (endpoint) {
      case MESSAGES, COUNT_TOKENS -> new MessagesCalls(calls);
      case RESPONSES -> new ResponsesCalls(calls);
      case CHAT -> new ChatCalls(calls);
    };
  }

  /** For a type that is not known. The APIs keep adding harmless ones, which must pass. */
  static boolean mayBeCall(JsonNode part) {
    return CALL_TYPE.matcher(Exact.text(part, "type")).find()
        || CALL_MEMBERS.stream().anyMatch(part::hasNonNull);
  }

  /** Some servers send an object where the API has its JSON as text. */
  static String arguments(JsonNode value) {
    return value.isString() ? value.stringValue() : value.isNull() ? "" : value.toString();
  }

  Turn read(Event event, ObjectNode data) throws Unreadable;

  void readPlain(Event answer, ObjectNode data) throws Unreadable;

  /** The stream has ended or is about to. Returns whether the model had finished. */
  default boolean end() throws Unreadable {
    return false;
  }

  /** What a client of this API ignores, but takes as a sign of life. */
  String heartbeat();

  /** The member by which events number the parts of an answer. */
  String numbering();
}
