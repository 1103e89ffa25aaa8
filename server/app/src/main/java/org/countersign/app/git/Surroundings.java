package org.countersign.app.git;

import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * What a connection takes from the machine.
 *
 * @param trust null for the JVM's trust store
 * @param timeout the longest silence of a remote
 * @param afterWrite runs at each point where a crash would leave a local remote in a new state
 */
record Surroundings(
    Path knownHosts, @Nullable TrustManager trust, Duration timeout, Runnable afterWrite) {
  static Surroundings standard() {
    Path knownHosts = Path.of(System.getProperty("user.home"), ".ssh", "known_hosts");
    return new Surroundings(knownHosts, null, Duration.ofSeconds(60), () -> {});
  }
}
