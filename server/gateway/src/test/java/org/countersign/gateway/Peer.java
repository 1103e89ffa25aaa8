package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One end of a connection, on which a test says and sees the exact bytes. */
record Peer(InputStream in, OutputStream out, AutoCloseable sending) implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

  static Peer at(Door door) throws IOException {
    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(door.socket()));
    return new Peer(
        Channels.newInputStream(channel),
        Channels.newOutputStream(channel),
        channel::shutdownOutput);
  }

  /** Sends a request on a connection of its own, and returns all that comes back. */
  static String ask(Door door, String request) throws Exception {
    try (Peer peer = at(door)) {
      peer.send(request);
      peer.sending.close();
      return peer.rest();
    }
  }

  static String message(String head, String body) {
    return head + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
  }

  static String chunk(String text) {
    return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n";
  }

  void send(String text) throws IOException {
    out.write(text.getBytes(ISO_8859_1));
  }

  String until(String end) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, text.length() - end.length()) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("Only got: " + text);
      }
      text.append((char) next);
    }
    return text.toString();
  }

  String readMessage() throws IOException {
    String head = until("\r\n\r\n");
    Matcher length = LENGTH.matcher(head);
    if (length.find()) {
      return head + new String(in.readNBytes(Integer.parseInt(length.group(1))), ISO_8859_1);
    }
    return head.contains("chunked") ? head + until("0\r\n\r\n") : head;
  }

  String rest() throws IOException {
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
