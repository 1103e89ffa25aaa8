package org.countersign.app.server;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import org.countersign.app.Service;
import org.countersign.app.git.Clones;
import org.countersign.app.harness.HarnessInstaller;
import org.countersign.app.snapshot.Snapshots;
import org.countersign.core.Home;
import org.countersign.gateway.Gateway;
import org.countersign.runner.LocalRunner;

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

  @Produces
  @Singleton
  LocalRunner runner(Home home) {
    return new LocalRunner(home);
  }

  @Produces
  @Singleton
  Gateway gateway() {
    return new Gateway();
  }

  @Produces
  @Singleton
  Clones clones(Home home) {
    return new Clones(home.cache().resolve("git"));
  }

  @Produces
  @Singleton
  Snapshots snapshots(Home home) {
    return new Snapshots(home.cache());
  }

  @Produces
  @Singleton
  HarnessInstaller harnessInstaller(Home home) {
    return new HarnessInstaller(home);
  }
}
