package org.countersign.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.CodecException;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes HTTP/1.1 messages on a blocking connection, piece by piece, with Netty's codec.
 */
final class HttpWire {
  private static final int READ_BYTES = 16 * 1024;
  private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

  private final Connection connection;
  private final EmbeddedChannel decoder;
  private final EmbeddedChannel encoder;
  private final byte[] buffer = new byte[READ_BYTES];
  private boolean inBody;

  HttpWire(Connection connection, ChannelHandler decoder, ChannelHandler encoder) {
    this.connection = connection;
    this.decoder = embed(decoder);
    this.encoder = embed(encoder);
  }

  static HttpDecoderConfig limits() {
    return new HttpDecoderConfig()
        .setMaxInitialLineLength(16 * 1024)
        .setMaxHeaderSize(64 * 1024)
        .setMaxChunkSize(READ_BYTES);
  }

  /** The next message's head, or null if the other side has closed. */
  @Nullable HttpMessage readHead() throws IOException {
    HttpMessage head = (HttpMessage) next();
    inBody = head != null;
    return head;
  }

  /** The next piece of the body as soon as it arrives, or null after the last. Drops trailers. */
  byte @Nullable [] readBody() throws IOException {
    if (!inBody) {
      return null;
    }
    if (!(next() instanceof HttpContent content)) {
      throw new EOFException("the connection ended in the middle of a message");
    }
    inBody = !(content instanceof LastHttpContent);
    return take(content.content());
  }

  /** Whether the current message has been read to its end. */
  boolean bodyEnded() {
    return !inBody;
  }

  /** What was read beyond the last message and left undecoded. */
  byte[] undecoded() {
    return drain(decoder.inboundMessages());
  }

  void writeHead(HttpMessage head) throws IOException {
    write(head);
  }

  void writeBody(byte[] bytes) throws IOException {
    if (bytes.length > 0) {
      write(new DefaultHttpContent(Unpooled.wrappedBuffer(bytes)));
    }
  }

  void writeEnd() throws IOException {
    write(LastHttpContent.EMPTY_LAST_CONTENT);
  }

  private void write(HttpObject piece) throws IOException {
    encoder.writeOutbound(piece);
    byte[] bytes = drain(encoder.outboundMessages());
    if (bytes.length > 0) {
      connection.out().write(bytes);
    }
  }

  private @Nullable HttpObject next() throws IOException {
    try {
      while (decoder.inboundMessages().isEmpty() && decoder.isOpen()) {
        int length = connection.in().read(buffer);
        if (length < 0) {
          decoder.finish();
        } else {
          decoder.writeInbound(Unpooled.wrappedBuffer(Arrays.copyOf(buffer, length)));
        }
      }
    } catch (CodecException e) {
      throw malformed();
    }
    HttpObject piece = decoder.readInbound();
    if (piece != null && piece.decoderResult().isFailure()) {
      throw malformed();
    }
    return piece;
  }

  // The parser's own message quotes the bytes, and a provider's bytes may hold the key.
  private static ProtocolException malformed() {
    return new ProtocolException("the message is cut short, has too large a head, or is not HTTP");
  }

  private static EmbeddedChannel embed(ChannelHandler codec) {
    EmbeddedChannel channel = new EmbeddedChannel(codec);
    channel.config().setAllocator(HEAP);
    return channel;
  }

  private static byte[] drain(Queue<Object> buffers) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    while (buffers.poll() instanceof ByteBuf buffer) {
      joined.writeBytes(take(buffer));
    }
    return joined.toByteArray();
  }

  private static byte[] take(ByteBuf buffer) {
    byte[] bytes = ByteBufUtil.getBytes(buffer);
    buffer.release();
    return bytes;
  }
}
