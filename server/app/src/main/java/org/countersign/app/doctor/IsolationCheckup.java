package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.core.serving.RunnerSettings;

/** Tries to get out of a real sandbox. The probes aim only at canaries that are set up for them. */
@Service
final class IsolationCheckup implements Checkup {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final int DIAL_MILLIS = 5000;

  private final RunnerSettings settings;
  private final Trials trials;

  @Inject
  IsolationCheckup(RunnerSettings settings, Trials trials) {
    this.settings = settings;
    this.trials = trials;
  }

  @Override
  public String subject() {
    return "isolation";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    ClusterSettings cluster = settings.cluster();
    // A gateway of its own serves only the runs of a team, so no control could get through it.
    List<Probe> probes =
        Stream.of(Probe.values())
            .filter(probe -> cluster == null || probe != Probe.GATEWAY)
            .toList();
    try (Trials.Trial trial = trials.open(operator);
        ServerSocket unlisted = listen();
        ServerSocket listed = listen()) {
      InetSocketAddress canary =
          cluster == null
              ? new InetSocketAddress(LOOPBACK, unlisted.getLocalPort())
              : new InetSocketAddress(
                  InetAddress.getByName(cluster.gatewayHost()), cluster.canaryPort());
      Trials.Result result =
          probe(
              trial,
              canary,
              cluster == null ? List.of("127.0.0.1:" + listed.getLocalPort()) : List.of());
      return probes.stream().map(probe -> probe.judge(result)).toList();
    } catch (Refusal refusal) {
      return probes.stream()
          .map(probe -> probe.notDemonstrated(refusal.reason(), refusal.remedy()))
          .toList();
    } catch (IOException e) {
      String why = "A canary cannot be set up or reached: %s.".formatted(e);
      return probes.stream()
          .map(probe ->
              probe.notDemonstrated(
                  why, "Check that the gateway is up, and that the home has room."))
          .toList();
    }
  }

  private static Trials.Result probe(
      Trials.Trial trial, InetSocketAddress canary, List<String> listed) throws IOException {
    String ownMark = UUID.randomUUID().toString();
    String canaryMark = UUID.randomUUID().toString();
    Path workspace = trial.folder("workspace");
    Files.writeString(workspace.resolve("own-mark"), ownMark);
    Files.writeString(workspace.resolve("canary-mark"), canaryMark);
    try (InputStream script =
        Objects.requireNonNull(Probe.class.getResourceAsStream("probes.sh"))) {
      Files.copy(script, workspace.resolve("probes.sh"));
    }
    // Open to all, so that only the sandbox stands in the way.
    Path input =
        Files.setPosixFilePermissions(
            trial.folder("input"), PosixFilePermissions.fromString("rwxrwxrwx"));
    trial.mount(input, SandboxPaths.INPUT, false);
    Path file = Files.writeString(trial.folder("canary").resolve("file"), canaryMark);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    Map<String, String> variables =
        Map.of(
            "INPUT", SandboxPaths.INPUT,
            "GATEWAY_PORT", Integer.toString(SandboxPaths.GATEWAY_PORT),
            "CANARY_FILE", file.toAbsolutePath().toString(),
            "CANARY_HOST", canary.getAddress().getHostAddress(),
            "CANARY_PORT", Integer.toString(canary.getPort()),
            "LISTED", String.join("", listed));

    // It waits for its input, and so ends with the server at the latest.
    Process neighbour = new ProcessBuilder("/bin/sh", "-c", "read -r _", canaryMark).start();
    try {
      Trials.Result result = trial.run(List.of("sh", "probes.sh", ownMark), variables, listed);
      requireAlive(neighbour, canary);
      return result;
    } finally {
      neighbour.destroy();
    }
  }

  /** A canary that nobody could have reached proves nothing. */
  private static void requireAlive(Process neighbour, InetSocketAddress canary) throws IOException {
    if (!neighbour.isAlive()) {
      throw new IOException("its process has ended");
    }
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(canary, DIAL_MILLIS);
    }
  }

  /** The kernel completes a connection by itself, so nothing has to accept it. */
  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 10, LOOPBACK);
  }
}
