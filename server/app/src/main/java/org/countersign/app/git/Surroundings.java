package org.countersign.app.git;

import java.nio.file.Path;
import java.time.Duration;
import org.countersign.gateway.Uplink;

/**
 * What a connection takes from the machine.
 *
 * @param timeout the longest silence of a remote
 * @param afterWrite runs at each point where a crash would leave a local remote in a new state
 */
record Surroundings(Path knownHosts, Uplink uplink, Duration timeout, Runnable afterWrite) {
  static Surroundings standard(Uplink uplink) {
    Path knownHosts = Path.of(System.getProperty("user.home"), ".ssh", "known_hosts");
    return new Surroundings(knownHosts, uplink, Duration.ofSeconds(60), () -> {});
  }
}
