package org.countersign.sidecar;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The first bytes of each connection from a sidecar: what it is for, and the pod's token. */
public record Greeting(Purpose purpose, String token) {
  public static final int TOKEN_LENGTH = 64;

  private static final String PROTOCOL = "countersign/1 ";
  private static final int LENGTH = PROTOCOL.length() + 1 + TOKEN_LENGTH;
  private static final int PATIENCE_MILLIS = 5000;

  /** The link to the run's server, or a connection of the bot's. */
  public enum Purpose {
    LINK,
    PROXY
  }

  public void send(SocketChannel channel) throws IOException {
    String text = PROTOCOL.concat(purpose == Purpose.LINK ? "L" : "P").concat(token);
    for (ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(US_ASCII)); bytes.hasRemaining(); ) {
      channel.write(bytes);
    }
  }

  /** Reads no byte beyond it. */
  public static Greeting receive(SocketChannel channel) throws IOException {
    channel.socket().setSoTimeout(PATIENCE_MILLIS);
    String text = new String(channel.socket().getInputStream().readNBytes(LENGTH), US_ASCII);
    channel.socket().setSoTimeout(0);
    if (!text.matches(PROTOCOL + "[LP][0-9a-f]+") || text.length() != LENGTH) {
      throw new ProtocolException("This is no sidecar's greeting.");
    }
    return new Greeting(
        text.charAt(PROTOCOL.length()) == 'L' ? Purpose.LINK : Purpose.PROXY,
        text.substring(PROTOCOL.length() + 1));
  }

  @Override
  public String toString() {
    return purpose.name();
  }
}
