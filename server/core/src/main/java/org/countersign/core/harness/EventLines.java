package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Function;
import org.countersign.core.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A CLI's standard output, with one JSON event a line, read in bounded memory. */
final class EventLines {
  static final int LONGEST_EVENT = 4 << 20;
  private static final int LONGEST_QUOTE = 1000;

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  /** Takes an event, and gives its lines for the log. */
  private final Function<JsonNode, String> reader;

  EventLines(Function<JsonNode, String> reader) {
    this.reader = reader;
  }

  String accept(byte[] bytes) {
    StringBuilder log = new StringBuilder();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        keep(bytes, start, i);
        log.append(endLine());
        start = i + 1;
      }
    }
    keep(bytes, start, bytes.length);
    return log.toString();
  }

  String endLine() {
    boolean tooLong = line.size() == LONGEST_EVENT;
    String text = line.toString(UTF_8);
    line.reset();
    if (tooLong) {
      return "(An event of 4 MiB or more was left out.)\n";
    }
    try {
      return reader.apply(Json.MAPPER.readTree(text));
    } catch (JacksonException e) {
      return BotText.line(text, LONGEST_QUOTE) + "\n";
    }
  }

  private void keep(byte[] bytes, int from, int to) {
    line.write(bytes, from, Math.min(to - from, LONGEST_EVENT - line.size()));
  }
}
