package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.StringJoiner;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One event of a stream, or a whole plain answer. It goes on byte for byte unless it is edited. */
final class Event {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final byte[] raw;
  private final boolean framed;

  /** What goes on in its place. Most events are never edited, and keep no tree. */
  private @Nullable List<ObjectNode> edited;

  /** The data's lines are joined, as a client joins them. */
  record Fields(String name, String data) {
    ObjectNode json() throws Unreadable {
      ObjectNode json = Exact.object(data);
      if (json == null) {
        throw new Unreadable("it holds something other than JSON objects with no member repeated");
      }
      return json;
    }
  }

  private Event(byte[] raw, boolean framed) {
    this.raw = raw;
    this.framed = framed;
  }

  static Event ofStream(byte[] raw) {
    return new Event(raw, true);
  }

  static Event ofPlainAnswer(byte[] raw) {
    return new Event(raw, false);
  }

  int size() {
    return raw.length;
  }

  Fields fields() throws Unreadable {
    String text = new String(raw, UTF_8);
    text = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    if (!framed) {
      return new Fields("", text);
    }
    String name = "";
    StringJoiner data = new StringJoiner("\n");
    for (String line : text.lines().toList()) {
      int colon = line.indexOf(':');
      String value = colon < 0 ? "" : line.substring(colon + 1);
      switch (colon < 0 ? line.strip() : line.substring(0, colon)) {
        case "data" -> data.add(value);
        case "event" -> name = value.strip();
        case "", "id", "retry" -> {}
        // A client that asked for no stream could find a call in such a line.
        default -> throw new Unreadable("it holds a line that belongs in no event stream");
      }
    }
    return new Fields(name, data.toString().strip());
  }

  /** Its data, to be changed in place. Only for an event that has been read. */
  ObjectNode edit() {
    if (edited == null) {
      try {
        edited = List.of(fields().json());
      } catch (Unreadable e) {
        throw new IllegalStateException("An event that was read cannot be read again.", e);
      }
    }
    return edited.getFirst();
  }

  void replaceBy(ObjectNode... events) {
    edited = List.of(events);
  }

  void drop() {
    replaceBy();
  }

  byte[] bytes() {
    if (edited == null) {
      return raw;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    edited.forEach(
        json -> bytes.writeBytes(framed ? frame(json) : Json.MAPPER.writeValueAsBytes(json)));
    return bytes.toByteArray();
  }

  static byte[] frame(ObjectNode json) {
    String type = Exact.text(json, "type");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    String name = type.matches("[\\w.]+") ? "event: " + type + "\n" : "";
    bytes.writeBytes((name + "data: ").getBytes(UTF_8));
    bytes.writeBytes(Json.MAPPER.writeValueAsBytes(json));
    bytes.writeBytes("\n\n".getBytes(UTF_8));
    return bytes.toByteArray();
  }
}
