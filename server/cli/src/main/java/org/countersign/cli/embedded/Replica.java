package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.runner.RunnerDoctor;

/** One server in the foreground, on a database that somebody else runs. */
final class Replica {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(200);

  private Replica() {}

  /** Stays until SIGTERM, Ctrl-C or {@code down}. Nothing of the server runs afterwards. */
  static void serve(Home given, int port, Consumer<String> say) {
    try (ShutdownGuard guard = new ShutdownGuard()) {
      Home home = open(given);
      Payara server = HomeLock.holding(home, say, () -> start(home, port, guard, say));
      while (server.isAlive() && !guard.isRequested()) {
        Processes.pause(WATCH_INTERVAL);
      }
      // `down` deletes the state first.
      boolean wanted = guard.isRequested() || ServerState.read(home).isEmpty();
      stop(home);
      if (!wanted) {
        throw Refusal.unavailable(
            "server-died", "The server ended unexpectedly.", "Its log says why.");
      }
    } catch (IOException e) {
      throw EmbeddedServer.unusable(given, e);
    }
  }

  /** A volume belongs to root, so its mode is left as it is. */
  private static Home open(Home home) throws IOException {
    boolean foreign =
        Files.isDirectory(home.root())
            && !Files.getAttribute(home.root(), "unix:uid").equals((int) Processes.userId());
    return new Home(foreign ? home.root().toRealPath() : HomeFiles.privateFolder(home.root()));
  }

  private static Payara start(Home home, int wanted, ShutdownGuard guard, Consumer<String> say)
      throws IOException {
    EmbeddedServer.refuseIfRunning(home);
    ServerSettings settings = checkedSettings(home);
    boolean json = MonitoringSettings.of(home, Files::readAllBytes).jsonLogs();
    stop(home);
    HomeRestore.finish(home);
    int port = Ports.free(settings.listen(), wanted);
    PayaraFolder folder = PayaraFolder.prepare(home, Build.ofCheckout());
    folder.serveAs(settings);
    folder.alsoLogToConsole(json);
    try {
      Payara server = Payara.launchAttached(home, folder, port, settings);
      ServerState state = server.awaitServing(guard);
      state.watchedBy(ProcessIdentity.of(ProcessHandle.current())).write(home);
      String running = "Countersign is running at %s.".formatted(state.url());
      say.accept(json ? Json.write(Map.of("level", "info", "message", running)) : running);
      return server;
    } catch (IOException | RuntimeException e) {
      stop(home);
      throw e;
    }
  }

  /** A wrong setting is named now, and not after the time that a deployment takes. */
  private static ServerSettings checkedSettings(Home home) {
    var _ = CompanyNetwork.of(home, Files::readAllBytes);
    if (Files.exists(home.runnerSettings())
        && RunnerSettings.of(home, Files::readAllBytes).runner() == RunnerSettings.Kind.LOCAL) {
      Prerequisites.require(RunnerDoctor.checks(home));
    }
    return ServerSettings.of(home, Files::readAllBytes);
  }

  private static void stop(Home home) throws IOException {
    ServerState.delete(home);
    Payara.stop(home);
  }
}
