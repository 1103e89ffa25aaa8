package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sandbox's side of one connection: its requests, and the answers to them. */
final class Client {
  private static final long MOST_DISCARDED = 64L << 20;

  private final Connection connection;
  private final HttpWire wire;
  private boolean chunksUnderstood = true;
  private boolean headOnly;
  private boolean awaitsContinue;
  private boolean keepAlive;
  private boolean answering;

  Client(Connection connection) {
    this.connection = connection;
    wire = new HttpWire(connection, new RequestDecoder(), new HttpResponseEncoder());
  }

  /** The next request's head, or null if there will be none. */
  @Nullable HttpRequest nextRequest() throws IOException {
    answering = false;
    keepAlive = false;
    headOnly = false;
    HttpRequest request = (HttpRequest) wire.readHead();
    if (request != null) {
      chunksUnderstood = !request.protocolVersion().equals(HttpVersion.HTTP_1_0);
      headOnly = request.method().equals(HttpMethod.HEAD);
      awaitsContinue = HttpUtil.is100ContinueExpected(request);
      keepAlive = chunksUnderstood && HttpUtil.isKeepAlive(request);
    }
    return request;
  }

  /** The next piece of the request's body, or null after the last. */
  byte @Nullable [] readBody() throws IOException {
    if (awaitsContinue) {
      awaitsContinue = false;
      connection.out().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
    }
    return wire.readBody();
  }

  /**
   * Starts the answer. One of unknown length is sent in chunks, so that a cut shows.
   *
   * @param length of the body, or -1
   */
  void startAnswer(int status, HttpHeaders headers, long length) throws IOException {
    answering = true;
    keepAlive &= wire.bodyEnded();
    HttpResponse head =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), headers);
    if (length >= 0) {
      headers.set("Content-Length", length);
    } else if (chunksUnderstood && !headOnly && status != 204 && status != 304) {
      headers.set("Transfer-Encoding", "chunked");
    }
    if (!keepAlive) {
      headers.set("Connection", "close");
    }
    wire.writeHead(head);
  }

  void write(byte[] bytes) throws IOException {
    if (!headOnly) {
      wire.writeBody(bytes);
    }
  }

  void endAnswer() throws IOException {
    wire.writeEnd();
  }

  /**
   * Answers, unless an answer has begun: that one is left visibly cut. It is the last either way.
   */
  void answer(Answer answer) throws IOException {
    keepAlive = false;
    if (answering) {
      return;
    }
    byte[] body = answer.body().getBytes(UTF_8);
    HttpHeaders headers = new DefaultHttpHeaders();
    answer.headers().forEach(headers::set);
    startAnswer(answer.status(), headers, body.length);
    write(body);
    endAnswer();
  }

  /** Accepts a CONNECT, and joins the two connections until both have ended. */
  void tunnelTo(Tunnel tunnel) throws IOException {
    answering = true;
    keepAlive = false;
    wire.readBody();
    connection.out().write("HTTP/1.1 200 Connection established\r\n\r\n".getBytes(US_ASCII));
    tunnel.join(connection, wire.undecoded());
  }

  boolean staysOpen() {
    return keepAlive;
  }

  /** Reads on for a while: a client that is cut off in its upload never sees the answer. */
  void finish() throws IOException {
    connection.sending().close();
    byte[] discarded = new byte[8192];
    long total = 0;
    for (int read = 0; read >= 0 && total < MOST_DISCARDED; total += read) {
      read = connection.in().read(discarded);
    }
  }

  /** Leaves the bytes after a CONNECT as they are: some clients send them without waiting. */
  private static final class RequestDecoder extends HttpRequestDecoder {
    private boolean tunnel;

    RequestDecoder() {
      super(HttpWire.limits());
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
        throws Exception {
      if (tunnel) {
        out.add(in.readRetainedSlice(in.readableBytes()));
      } else {
        super.decode(context, in, out);
      }
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
      tunnel = ((HttpRequest) message).method().equals(HttpMethod.CONNECT);
      return tunnel;
    }
  }
}
