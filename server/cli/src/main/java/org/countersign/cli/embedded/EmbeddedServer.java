package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.serving.ServerSettings;

/** The embedded default on one home: PostgreSQL and the server, started and stopped together. */
public final class EmbeddedServer {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);
  private static final Duration FOREGROUND_PATIENCE = Duration.ofSeconds(10);
  private static final Duration COLLECTION_PATIENCE = Duration.ofSeconds(3);

  private final Home home;
  private final ServerState state;
  private final Consumer<String> progress;

  private EmbeddedServer(Home home, ServerState state, Consumer<String> progress) {
    this.home = home;
    this.state = state;
    this.progress = progress;
  }

  /**
   * Returns once the server answers; it then runs until it is stopped, even if this JVM ends. What
   * a crash left behind is cleared first. If the start fails or is interrupted, nothing runs.
   *
   * @param port 0 for any free one
   * @throws Refusal {@code already-running} if the home has its server
   */
  public static EmbeddedServer start(Home home, int port, Consumer<String> progress) {
    refuseIfRunning(home);
    Prerequisites.require(Prerequisites.checks(home));
    return start(home, port, progress, Build.ofCheckout());
  }

  static EmbeddedServer start(Home given, int port, Consumer<String> progress, Build build) {
    try {
      Home home = new Home(HomeFiles.privateFolder(given.root()));
      ServerState state = HomeLock.holding(home, progress, () -> boot(home, port, progress, build));
      return new EmbeddedServer(home, state, progress);
    } catch (IOException e) {
      throw unusable(given, e);
    }
  }

  /** Ends whatever runs on the home, in any state, and keeps the data. False if nothing ran. */
  public static boolean stop(Home home, Consumer<String> progress) {
    if (!Files.isDirectory(home.root())) {
      return false;
    }
    try {
      Optional<ProcessIdentity> foreground = ServerState.read(home).map(ServerState::foreground);
      boolean ran = HomeLock.holding(home, progress, () -> stopAll(home, progress));
      List<ProcessHandle> leaving =
          foreground.flatMap(ProcessIdentity::find).stream()
              .filter(process -> !process.equals(ProcessHandle.current()))
              .toList();
      Processes.awaitEnd(leaving, FOREGROUND_PATIENCE);
      return ran;
    } catch (IOException e) {
      throw unusable(home, e);
    }
  }

  /** Stops this server. One that has since taken its place on the home is left alone. */
  public void stop() {
    whileCurrent(() -> stopAll(home, progress));
  }

  /** The address, with no slash at its end. */
  public String url() {
    return state.url();
  }

  /** The process id of the server's JVM. */
  public long pid() {
    return state.pid();
  }

  /**
   * Stays until {@code down}, Ctrl-C or SIGTERM. Nothing of this server runs afterwards.
   *
   * @param announce called once a kill of this JVM would be noticed by the next start
   * @throws Refusal {@code server-died} if the server or the database ended by itself
   */
  public void stayInForeground(Runnable announce) {
    try (ShutdownGuard guard = new ShutdownGuard()) {
      try {
        whileCurrent(() -> {
          state.watchedBy(ProcessIdentity.of(ProcessHandle.current())).write(home);
          return true;
        });
        announce.run();
        watch(guard);
      } finally {
        stop();
      }
    }
  }

  private void watch(ShutdownGuard guard) {
    Optional<ProcessHandle> server = state.server().find();
    Optional<ProcessHandle> database = EmbeddedPostgres.postmaster(home);
    while (!guard.isRequested()) {
      boolean serverRuns = server.filter(ProcessIdentity::isRunning).isPresent();
      if (!serverRuns || database.filter(ProcessIdentity::isRunning).isEmpty()) {
        // A stop deletes the state first.
        if (!isCurrent()) {
          return;
        }
        throw Refusal.unavailable(
            "server-died",
            "%s ended unexpectedly.".formatted(serverRuns ? "PostgreSQL" : "The server"),
            "The logs are in %s. `up` starts it again.".formatted(HomeFiles.logs(home)));
      }
      Processes.pause(WATCH_INTERVAL);
    }
  }

  private boolean isCurrent() {
    return ServerState.read(home).filter(now -> now.server().equals(state.server())).isPresent();
  }

  private void whileCurrent(HomeLock.Work<Boolean> work) {
    try {
      if (isCurrent()) {
        HomeLock.holding(home, progress, () -> isCurrent() && work.run());
      }
    } catch (IOException e) {
      throw unusable(home, e);
    }
  }

  private static ServerState boot(Home home, int wanted, Consumer<String> progress, Build build)
      throws IOException {
    refuseIfRunning(home);
    try (ShutdownGuard guard = new ShutdownGuard()) {
      guard.refuseIfRequested();
      stopAll(home, line -> progress.accept(line + " that an earlier start left behind"));
      HomeRestore.finish(home);
      ServerSettings settings = ServerSettings.of(home, Files::readAllBytes);
      int port = Ports.free(settings.listen(), wanted);
      try {
        progress.accept("Starting PostgreSQL in " + home.root());
        EmbeddedPostgres.start(home);
        progress.accept("Starting the server on port " + port);
        PayaraFolder folder = PayaraFolder.prepare(home, build);
        folder.serveAs(settings);
        ServerState state = Payara.launch(home, folder, port, settings).awaitServing(guard);
        state.write(home);
        return state;
      } catch (IOException | RuntimeException e) {
        stopAll(home, line -> {});
        throw e;
      }
    }
  }

  static void refuseIfRunning(Home home) {
    ServerStatus status = ServerStatus.of(home);
    if (status.state() == ServerStatus.State.RUNNING
        && ServerState.read(home).filter(ServerState::isAbandoned).isEmpty()) {
      throw Refusal.refused(
          "already-running",
          "The server of %s is already running at %s.".formatted(home.root(), status.url()),
          "`console` prints a link to it, and `down` stops it.");
    }
  }

  private static boolean stopAll(Home home, Consumer<String> progress) throws IOException {
    ServerState.delete(home);
    List<ProcessHandle> server = Payara.processes(home);
    if (!server.isEmpty()) {
      progress.accept(
          "Stopping the server"
              + (Files.exists(PayaraFolder.of(home).classArchive())
                  ? ""
                  : ", which this once takes some 15 s to make later starts faster"));
      Payara.stop(home);
    }
    List<ProcessHandle> database = EmbeddedPostgres.processes(home);
    if (!database.isEmpty()) {
      progress.accept("Stopping the database");
      EmbeddedPostgres.stop(home);
    }
    List<ProcessHandle> ended = Stream.concat(server.stream(), database.stream()).toList();
    // They are listed until init collects them, which in a container it may do late or never.
    Processes.await(() -> ended.stream().noneMatch(ProcessHandle::isAlive), COLLECTION_PATIENCE);
    return !ended.isEmpty();
  }

  static Refusal unusable(Home home, IOException e) {
    return Refusal.unavailable(
        "home-unusable",
        "The home %s cannot be used (%s).".formatted(home.root(), e),
        "Run this as the user who owns it; `doctor` checks permissions and free space.",
        e);
  }
}
