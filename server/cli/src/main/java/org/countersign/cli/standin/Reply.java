package org.countersign.cli.standin;

import java.util.Map;

/** What the stand-in answers to one call. */
public sealed interface Reply {
  /** Ends the turn with this text. */
  static Reply text(String text) {
    return new Text(text);
  }

  /**
   * Calls one of the harness's tools. Claude Code takes a worker's status and a reviewer's verdict
   * through the tool {@code StructuredOutput}.
   */
  static Reply tool(String name, Map<String, ?> input) {
    return new Tool(name, input);
  }

  /** Fails the call, and tells the client not to try again. */
  static Reply error(int status, String message) {
    return new Failure(status, message);
  }

  /** See {@link Reply#text}. */
  record Text(String text) implements Reply {}

  /** See {@link Reply#tool}. */
  record Tool(String name, Map<String, ?> input) implements Reply {}

  /** See {@link Reply#error}. */
  record Failure(int status, String message) implements Reply {}
}
