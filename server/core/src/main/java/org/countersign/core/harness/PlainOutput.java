package org.countersign.core.harness;

import org.countersign.core.text.Printable;

/** One stream of ordinary text. Its last line is kept, since it often says why a program failed. */
final class PlainOutput {
  private static final int KEPT = 2000;
  private static final int LONGEST_QUOTE = 300;

  private final Utf8Stream stream = new Utf8Stream();
  private String tail = "";

  String accept(byte[] bytes) {
    String text = Printable.storable(stream.decode(bytes));
    String joined = tail + text;
    tail = joined.substring(Math.max(0, joined.length() - KEPT));
    return text;
  }

  String flush() {
    return stream.flush();
  }

  /** Says that a program ended with this status, and what it printed here last. */
  String failure(String program, int exitCode) {
    String text = tail.strip();
    String lastLine = BotText.line(text.substring(text.lastIndexOf('\n') + 1), LONGEST_QUOTE);
    return "%s exited with status %d%s"
        .formatted(program, exitCode, lastLine.isEmpty() ? "." : ": " + lastLine);
  }
}
