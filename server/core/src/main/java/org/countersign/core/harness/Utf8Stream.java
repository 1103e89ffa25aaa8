package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** Decodes chunks that may end within a character. */
final class Utf8Stream {
  private final CharsetDecoder decoder =
      UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
  private ByteBuffer unfinished = ByteBuffer.allocate(0);

  String decode(byte[] chunk) {
    ByteBuffer bytes =
        ByteBuffer.allocate(unfinished.remaining() + chunk.length)
            .put(unfinished)
            .put(chunk)
            .flip();
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    decoder.decode(bytes, text, false);
    unfinished = bytes;
    return text.flip().toString();
  }

  /** A replacement character, if the stream ended within a character. */
  String flush() {
    return UTF_8.decode(unfinished).toString();
  }
}
