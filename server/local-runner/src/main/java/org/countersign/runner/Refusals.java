package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Path;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxSpec;

/** Why a sandbox does not start, in the same words on every runner. */
public final class Refusals {
  private static final int FIRST_UNPRIVILEGED_PORT = 1024;

  private Refusals() {}

  public static Refusal setupFailed(String complaint) {
    return Refusal.unavailable(
        "sandbox-setup-failed",
        "The sandbox could not be set up (" + String.join(" ", complaint.lines().toList()) + ").",
        "Run `countersign doctor` on the server.");
  }

  public static Refusal limitNotHeld(String sentence, String remedy) {
    return Refusal.refused(
        "limit-not-held",
        "This machine cannot hold the limit that was set on " + sentence,
        "Take the limit out. Or else: " + remedy);
  }

  public static void checkPorts(SandboxSpec spec) {
    for (int port : spec.loopbackServices()) {
      if (port < FIRST_UNPRIVILEGED_PORT) {
        throw Refusal.refused(
            "loopback-port-privileged",
            "Port " + port + " of the host's loopback cannot be offered inside a sandbox.",
            "Serve it on a port from 1024 up, or give the service a host name.");
      }
    }
  }

  public static void checkSources(SandboxSpec spec, Path realHome) throws IOException {
    for (Mount mount : spec.mounts()) {
      if (realHome.startsWith(mount.source().toRealPath())) {
        throw Refusal.refused(
            "mount-refused",
            "The folder " + mount.source() + " holds the server's home.",
            "Mount a folder of the run's own.");
      }
    }
  }
}
