package org.countersign.gateway;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/**
 * One request, to a checked address or through the company's proxy. It follows no redirect. The
 * JDK's own client gives a proxy no password for a tunnel, unless the whole JVM is told to.
 */
final class ProxiedRequest extends HttpURLConnection {
  private final Target target;
  private final Allow route;
  private final OpenSockets sockets;
  private final Uplink uplink;
  private final Map<String, List<String>> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable Origin origin;

  ProxiedRequest(URL url, Target target, Allow route, OpenSockets sockets, Uplink uplink) {
    super(url);
    this.target = target;
    this.route = route;
    this.sockets = sockets;
    this.uplink = uplink;
  }

  /** The JDK's check knows no PATCH. */
  @Override
  public void setRequestMethod(String method) {
    this.method = method;
  }

  @Override
  public void connect() throws IOException {
    started();
  }

  private Origin started() throws IOException {
    if (origin == null) {
      HttpHeaders headers = new DefaultHttpHeaders();
      getRequestProperties().forEach(headers::set);
      headers.set("Host", url.getPort() < 0 ? target.host() : target);
      if (fixedContentLength >= 0) {
        headers.set("Content-Length", fixedContentLength);
      } else if (doOutput) {
        headers.set("Transfer-Encoding", "chunked");
      }
      origin =
          new Dialer(sockets, uplink, getReadTimeout())
              .request(
                  route, target, url.getProtocol().equals("https"), HttpMethod.valueOf(method));
      origin.startRequest(url.getFile(), headers);
      connected = true;
    }
    return origin;
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    Origin to = started();
    return new OutputStream() {
      @Override
      public void write(int one) {
        to.write(new byte[] {(byte) one});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        to.write(Arrays.copyOfRange(bytes, offset, offset + length));
      }
    };
  }

  @Override
  public int getResponseCode() throws IOException {
    if (responseCode < 0) {
      HttpResponse answer = started().awaitAnswer();
      answer.headers().names().forEach(name -> fields.put(name, answer.headers().getAll(name)));
      responseMessage = answer.status().reasonPhrase();
      responseCode = answer.status().code();
    }
    return responseCode;
  }

  /** Empty until the status has been asked for. */
  @Override
  public Map<String, List<String>> getHeaderFields() {
    return fields;
  }

  @Override
  public @Nullable String getHeaderField(String name) {
    List<String> values = fields.get(name);
    return values == null ? null : values.getLast();
  }

  @Override
  public InputStream getInputStream() throws IOException {
    if (getResponseCode() >= HTTP_BAD_REQUEST) {
      throw new IOException("The answer has the status " + responseCode);
    }
    return body(started());
  }

  @Override
  public @Nullable InputStream getErrorStream() {
    return origin == null || responseCode < HTTP_BAD_REQUEST ? null : body(origin);
  }

  private static InputStream body(Origin from) {
    return new InputStream() {
      private ByteBuffer piece = ByteBuffer.allocate(0);

      @Override
      public int read() throws IOException {
        return hasMore() ? Byte.toUnsignedInt(piece.get()) : -1;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !hasMore()) {
          return -1;
        }
        int taken = Math.min(length, piece.remaining());
        piece.get(bytes, offset, taken);
        return taken;
      }

      private boolean hasMore() throws IOException {
        while (!piece.hasRemaining()) {
          byte[] next = from.readBody();
          if (next == null) {
            return false;
          }
          piece = ByteBuffer.wrap(next);
        }
        return true;
      }

      @Override
      public void close() {
        from.close();
      }
    };
  }

  @Override
  public void disconnect() {
    if (origin != null) {
      origin.close();
    }
  }

  @Override
  public boolean usingProxy() {
    return route.isProxied();
  }
}
