package org.countersign.acceptance.faults;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.ServerCache;
import org.countersign.acceptance.TlsProxy;
import org.countersign.core.Home;

/** One {@code countersign serve}, on a disk and with a clock of its own. */
final class Replica implements AutoCloseable {

  private static final String CLASSES = "cache/server/classes.jsa";

  final Disk disk;
  final Home home;

  private final ProcessBuilder command;
  private final Path clock;
  private final int port = TlsProxy.freePort();
  private volatile Process serve;

  /** Replicas share the keys and checkpoints in {@code shared}. */
  Replica(Path folder, Home shared, Map<String, String> database) throws IOException {
    disk = Disk.mount(folder.resolve("disk"));
    home = new Home(disk.root().resolve("home"));
    ServerCache.lendTo(home);
    Files.createDirectories(home.root());
    Files.createSymbolicLink(home.wrappingKeys(), shared.wrappingKeys());
    Files.createSymbolicLink(home.checkpoints(), shared.checkpoints());
    clock = folder.resolve("clock");
    skew(Duration.ZERO);
    command =
        new ProcessBuilder(
                Installation.CHECKOUT.resolve("countersign").toString(),
                "serve",
                "--port",
                "" + port,
                "--home",
                home.root().toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
    command.environment().putAll(database);
    command
        .environment()
        .putAll(
            Map.of(
                "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
                "FAKETIME_TIMESTAMP_FILE", clock.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                "FAKETIME_DISABLE_SHM", "1",
                "NO_FAKE_STAT", "1"));
    // An archive of classes, where one was lent, saves a third of each start.
    if (Files.exists(home.root().resolve(CLASSES))) {
      command
          .environment()
          .merge("COUNTERSIGN_JAVA_OPTIONS", " -XX:SharedArchiveFile=" + CLASSES, String::concat);
    }
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** What a service manager would do. */
  void revive() throws IOException {
    if (serve == null || !serve.isAlive()) {
      serve = command.start();
    }
  }

  boolean serves() {
    return time().isPresent();
  }

  /** By its own clock, while it serves. */
  Optional<Instant> time() {
    try {
      var health = (HttpURLConnection) URI.create(url() + "/healthz").toURL().openConnection();
      health.setReadTimeout(5000);
      return health.getResponseCode() == 200
          ? Optional.of(Instant.ofEpochMilli(health.getDate()))
          : Optional.empty();
    } catch (IOException down) {
      return Optional.empty();
    }
  }

  /** The server's JVM, which also holds the gateway. */
  Optional<ProcessHandle> server() {
    return serve
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .findFirst();
  }

  List<ProcessHandle> sandboxes() {
    return server().stream().flatMap(ProcessHandle::children).toList();
  }

  /** As a crash: what the server has started gets no word of it. */
  void kill() {
    Optional<ProcessHandle> server = server();
    serve.destroyForcibly();
    server.ifPresent(ProcessHandle::destroyForcibly);
  }

  void skew(Duration by) throws IOException {
    Path next = Files.writeString(clock.resolveSibling("next"), "%+d".formatted(by.toSeconds()));
    Files.move(next, clock, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() {
    if (serve != null) {
      serve.destroy();
      serve.onExit().join();
    }
    disk.close();
  }
}
