package org.countersign.gateway;

import java.io.IOException;

/** Copies bytes both ways. It has no idle limit: the run's own time limit ends it. */
final class Tunnel {
  private static final int BUFFER_BYTES = 64 * 1024;

  private Tunnel() {}

  /** Returns when both directions have ended. */
  static void join(Connection client, Connection origin) {
    Thread upload = Thread.ofVirtual().name("gateway-upload").start(() -> upload(client, origin));
    try {
      copy(origin, client);
      upload.join();
    } catch (IOException e) {
      client.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void upload(Connection client, Connection origin) {
    try {
      copy(client, origin);
    } catch (IOException e) {
      origin.close();
    }
  }

  private static void copy(Connection from, Connection to) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int read = from.in().read(buffer); read >= 0; read = from.in().read(buffer)) {
      to.out().write(buffer, 0, read);
    }
    to.sending().close();
  }
}
