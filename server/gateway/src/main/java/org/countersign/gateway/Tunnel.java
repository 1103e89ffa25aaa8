package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Optional;
import org.countersign.core.egress.Target;

/** Copies bytes both ways. It has no idle limit: the run's own time limit ends it. */
record Tunnel(Connection origin, Target target, RunEvents events) {
  private static final int BUFFER_BYTES = 64 * 1024;

  /** Returns when both directions have ended. */
  void join(Connection client, byte[] early) {
    Thread upload = Thread.ofVirtual().name("gateway-upload").start(() -> upload(client, early));
    try {
      copy(origin, client);
      upload.join();
    } catch (IOException e) {
      client.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  // The download does not wait for the opening: in some protocols the server speaks first.
  private void upload(Connection client, byte[] early) {
    try {
      Opening opening = new Opening(early, client.in());
      Optional<String> objection = opening.objection(target);
      if (objection.isPresent()) {
        events.decided(target.toString(), false, objection.get());
        client.out().write(Opening.DENIED.getBytes(ISO_8859_1));
        origin.close();
        return;
      }
      origin.out().write(opening.bytes());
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
