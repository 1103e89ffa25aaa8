package org.countersign.gateway;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The far side of one request. Each request has a connection of its own, so nothing meant for one
 * host can reach another.
 */
final class Origin implements AutoCloseable {
  private final Connection connection;
  private final HttpMethod method;
  private final HttpWire wire;
  private final @Nullable Forwarding forwarding;
  private boolean listening = true;
  private byte @Nullable [] replacedPage;
  private boolean replaced;

  Origin(Connection connection, HttpMethod method, @Nullable Forwarding forwarding) {
    this.forwarding = forwarding;
    this.connection = connection;
    this.method = method;
    wire = new HttpWire(connection, new ResponseDecoder(method), new HttpRequestEncoder());
  }

  void startRequest(String path, HttpHeaders headers) {
    headers.set("Connection", "close");
    String uri = forwarding == null ? path : forwarding.address(path, headers);
    send(() -> wire.writeHead(new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, uri, headers)));
  }

  void write(byte[] bytes) {
    send(() -> wire.writeBody(bytes));
  }

  /** Ends the request, and waits for the head of the final answer. */
  HttpResponse awaitAnswer() throws IOException {
    send(wire::writeEnd);
    while (wire.readHead() instanceof HttpResponse head) {
      if (head.status().code() >= 200) {
        replacedPage = forwarding == null ? null : forwarding.replacePage(head);
        replaced = replacedPage != null;
        return head;
      }
      wire.readBody();
    }
    throw new EOFException("it closed the connection without an answer");
  }

  /** The next piece of the answer's body, or null after the last. */
  byte @Nullable [] readBody() throws IOException {
    byte[] page = replacedPage;
    replacedPage = null;
    return replaced ? page : wire.readBody();
  }

  boolean bodyEnded() {
    return replaced ? replacedPage == null : wire.bodyEnded();
  }

  /** The length that a message states for its body, or -1. */
  static long statedLength(HttpMessage message) {
    return HttpUtil.isTransferEncodingChunked(message)
        ? -1
        : HttpUtil.getContentLength(message, -1L);
  }

  @Override
  public void close() {
    connection.close();
  }

  // A server may refuse an upload and stop reading. Its answer is still worth having.
  private void send(Write write) {
    try {
      if (listening) {
        write.run();
      }
    } catch (IOException e) {
      listening = false;
    }
  }

  private interface Write {
    void run() throws IOException;
  }

  private static final class ResponseDecoder extends HttpResponseDecoder {
    private final HttpMethod method;

    ResponseDecoder(HttpMethod method) {
      super(HttpWire.limits());
      this.method = method;
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
      return method.equals(HttpMethod.HEAD) || super.isContentAlwaysEmpty(message);
    }
  }
}
