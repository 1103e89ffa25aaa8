package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** What a harness has been sent of a stream, in case that it has to ask again. */
final class Passed implements AutoCloseable {
  private final Allowance room;
  private byte[] opening = new byte[0];

  /** Null once there is no room for it, which costs a harness that asks again only the text. */
  private @Nullable ByteArrayOutputStream all = new ByteArrayOutputStream();

  Passed(Allowance room) {
    this.room = room;
  }

  /** The bytes are whole events. */
  void add(byte[] events) {
    if (opening.length == 0) {
      opening = firstWithData(events);
    }
    if (all != null && room.take(events.length)) {
      all.writeBytes(events);
    } else {
      close();
    }
  }

  /** The event with which the API begins each answer. */
  byte[] opening() {
    return opening;
  }

  byte @Nullable [] all() {
    return all == null ? null : all.toByteArray();
  }

  private static byte[] firstWithData(byte[] events) {
    return new EventSplitter()
        .accept(events).stream()
            .map(Event::bytes)
            .filter(event -> new String(event, UTF_8).contains("data:"))
            .findFirst()
            .orElse(new byte[0]);
  }

  @Override
  public void close() {
    if (all != null) {
      room.giveBack(all.size());
      all = null;
    }
  }
}
