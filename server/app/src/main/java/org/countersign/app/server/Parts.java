package org.countersign.app.server;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import org.countersign.app.Service;
import org.countersign.core.Home;

/** Makes the plain classes injectable. */
@Service
class Parts {
  @Produces
  @Singleton
  Home home() {
    String folder = System.getProperty("countersign.home", System.getenv(Home.VARIABLE));
    if (folder == null) {
      throw new IllegalStateException("Set " + Home.VARIABLE + " to the server's home folder.");
    }
    return new Home(Path.of(folder).toAbsolutePath());
  }

  @Produces
  @Singleton
  Clock clock() {
    return Clock.systemUTC();
  }
}
