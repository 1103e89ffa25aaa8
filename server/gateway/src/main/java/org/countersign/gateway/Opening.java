package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.countersign.core.egress.Target;
import org.countersign.core.text.Printable;

/** The first bytes that a client sends into a tunnel, held back until their TLS name is known. */
final class Opening {
  /** A fatal TLS alert: access denied. */
  static final String DENIED = "\25\3\3\0\2\2\61";

  private static final int FIRST_RECORD_TYPE = 20;
  private static final int HANDSHAKE = 22;
  private static final int LAST_RECORD_TYPE = 24;
  private static final int RECORD_HEAD = 5;
  private static final int MESSAGE_HEAD = 4;
  private static final int CLIENT_HELLO = 1;
  private static final int VERSION_AND_RANDOM = 34;
  private static final int SERVER_NAME = 0;
  private static final int LONGEST = 64 * 1024;

  private final InputStream in;
  private byte[] bytes;
  private int length;

  /** {@code early} was sent before the tunnel was granted. */
  Opening(byte[] early, InputStream in) {
    this.in = in;
    bytes = early;
    length = early.length;
  }

  /** Why these bytes may not go to the target. What is not TLS has no name, and may. */
  Optional<String> objection(Target target) throws IOException {
    if (!has(1)
        || bytes[0] < FIRST_RECORD_TYPE
        || bytes[0] > LAST_RECORD_TYPE
        || !has(2)
        || bytes[1] != 3) {
      return Optional.empty();
    }
    List<String> names;
    try {
      names = serverNames(hello());
    } catch (ProtocolException | BufferUnderflowException e) {
      return Optional.of("The TLS greeting in the tunnel to %s cannot be read.".formatted(target));
    }
    if (names.isEmpty() && target.host().isNamedInTls()) {
      return Optional.of(
          "The TLS greeting in the tunnel to %s names no server. Have the program send that name (SNI)."
              .formatted(target));
    }
    return names.stream()
        .filter(name -> !target.host().isCalled(name))
        .findFirst()
        .map(name ->
            "The TLS greeting in the tunnel to %s names %s. A tunnel leads only to the host that it was asked for."
                .formatted(target, Printable.quoted(name)));
  }

  /** All that was read. */
  byte[] bytes() {
    return Arrays.copyOf(bytes, length);
  }

  /** The body of the first handshake message, which may be spread over records. */
  private ByteBuffer hello() throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    int wanted = MESSAGE_HEAD;
    for (int at = 0; message.size() < wanted; ) {
      require(has(at + RECORD_HEAD) && bytes[at] == HANDSHAKE);
      int size = ByteBuffer.wrap(bytes).getChar(at + 3);
      require(size > 0 && has(at + RECORD_HEAD + size));
      message.write(bytes, at + RECORD_HEAD, size);
      at += RECORD_HEAD + size;
      if (wanted == MESSAGE_HEAD && message.size() >= MESSAGE_HEAD) {
        int head = ByteBuffer.wrap(message.toByteArray()).getInt();
        require(head >>> 24 == CLIENT_HELLO);
        wanted += head & 0xFFFFFF;
      }
    }
    return ByteBuffer.wrap(message.toByteArray(), MESSAGE_HEAD, wanted - MESSAGE_HEAD);
  }

  private static List<String> serverNames(ByteBuffer hello) throws ProtocolException {
    take(hello, VERSION_AND_RANDOM);
    take(hello, Byte.toUnsignedInt(hello.get())); // session
    take(hello, hello.getChar()); // cipher suites
    take(hello, Byte.toUnsignedInt(hello.get())); // compression
    ByteBuffer extensions = hello.hasRemaining() ? take(hello, hello.getChar()) : hello;
    require(!hello.hasRemaining());
    List<String> names = new ArrayList<>();
    while (extensions.hasRemaining()) {
      int type = extensions.getChar();
      ByteBuffer extension = take(extensions, extensions.getChar());
      if (type == SERVER_NAME) {
        ByteBuffer list = take(extension, extension.getChar());
        while (list.hasRemaining()) {
          take(list, 1); // the kind of name
          names.add(ISO_8859_1.decode(take(list, list.getChar())).toString());
        }
      }
    }
    return names;
  }

  private static ByteBuffer take(ByteBuffer from, int count) throws ProtocolException {
    require(count <= from.remaining());
    ByteBuffer part = from.slice(from.position(), count);
    from.position(from.position() + count);
    return part;
  }

  /** Reads until there are that many bytes, unless they do not come or are too many. */
  private boolean has(int count) throws IOException {
    while (length < count && count <= LONGEST) {
      if (bytes.length < count) {
        bytes = Arrays.copyOf(bytes, Math.max(2 * count, 4096));
      }
      int read = in.read(bytes, length, bytes.length - length);
      if (read < 0) {
        return false;
      }
      length += read;
    }
    return length >= count;
  }

  private static void require(boolean sound) throws ProtocolException {
    if (!sound) {
      throw new ProtocolException("not a TLS greeting");
    }
  }
}
