package org.countersign.app.server;

import java.nio.file.Path;
import org.countersign.core.Home;

/** Finds the home, also before there is any bean. */
public final class ServerHome {
  private ServerHome() {}

  public static Home find() {
    String folder = System.getProperty("countersign.home", System.getenv(Home.VARIABLE));
    if (folder == null) {
      throw new IllegalStateException("Set " + Home.VARIABLE + " to the server's home folder.");
    }
    return new Home(Path.of(folder).toAbsolutePath());
  }
}
