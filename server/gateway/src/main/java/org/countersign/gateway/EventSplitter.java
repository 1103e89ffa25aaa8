package org.countersign.gateway;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Cuts a stream of server-sent events after each blank line. No byte is lost or changed. */
final class EventSplitter {
  private ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private boolean lineIsBlank = true;
  private boolean afterReturn;

  /** The events that these bytes complete. */
  List<Event> accept(byte[] bytes) {
    List<Event> events = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      boolean sameBreak = afterReturn && bytes[i] == '\n';
      afterReturn = bytes[i] == '\r';
      if (sameBreak) {
        continue;
      }
      boolean breaks = afterReturn || bytes[i] == '\n';
      if (breaks && lineIsBlank) {
        int end = afterReturn && i + 1 < bytes.length && bytes[i + 1] == '\n' ? i + 2 : i + 1;
        pending.write(bytes, start, end - start);
        events.add(Event.ofStream(rest()));
        start = end;
      }
      lineIsBlank = breaks;
    }
    pending.write(bytes, start, bytes.length - start);
    return events;
  }

  /** Takes what no blank line has ended yet. */
  byte[] rest() {
    byte[] rest = pending.toByteArray();
    // A reset would keep the room of the largest event.
    pending = new ByteArrayOutputStream();
    return rest;
  }
}
