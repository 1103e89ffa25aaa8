package org.countersign.cli.embedded;

import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.serving.ServerSettings;

/** The server's JVM: Payara Micro with the WAR, on one port. */
final class Payara {
  private static final String OPTIONS_VARIABLE = "COUNTERSIGN_JAVA_OPTIONS";

  /** The server and the programs that it starts carry the home's mark in this variable. */
  private static final String MARK_VARIABLE = "COUNTERSIGN_SERVER_OF";

  private static final Duration START_PATIENCE = Duration.ofMinutes(10);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(45);
  private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(5);
  private static final int NO_ANSWER = 0;

  private final Process process;
  private final ServerLog log;
  private final int port;
  private final ServerSettings settings;

  private Payara(Process process, ServerLog log, int port, ServerSettings settings) {
    this.settings = settings;
    this.process = process;
    this.log = log;
    this.port = port;
  }

  static Payara launch(Home home, PayaraFolder folder, int port, ServerSettings settings)
      throws IOException {
    // In a session of its own, the server outlives the terminal that started it.
    List<String> words = new ArrayList<>(List.of("setsid", java()));
    // The JVM writes the archive as it exits, if there is none that fits. It saves a third of a
    // start.
    words.add("-XX:+AutoCreateSharedArchive");
    words.add("-XX:SharedArchiveFile=" + home.root().relativize(folder.classArchive()));
    words.addAll(arguments(home, folder, port, settings.subPath()));
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectOutput(new ServerLog(home).output().toFile());
    // This server's database is the home's own.
    builder.environment().keySet().removeIf(name -> name.startsWith("COUNTERSIGN_DATABASE_"));
    return start(builder, home, port, settings);
  }

  /**
   * Launches it on this process's standard output. It writes no archive of its classes, which would
   * hold up the end of a pod and be deleted with it.
   */
  static Payara launchAttached(Home home, PayaraFolder folder, int port, ServerSettings settings)
      throws IOException {
    List<String> words = new ArrayList<>(List.of(java(), "-XX:+ExitOnOutOfMemoryError"));
    words.addAll(arguments(home, folder, port, settings.subPath()));
    return start(
        new ProcessBuilder(words).redirectOutput(ProcessBuilder.Redirect.INHERIT),
        home,
        port,
        settings);
  }

  private static Payara start(ProcessBuilder builder, Home home, int port, ServerSettings settings)
      throws IOException {
    ServerLog log = new ServerLog(home);
    log.begin();
    builder
        .directory(home.root().toFile())
        .redirectInput(new File("/dev/null"))
        .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.put(Home.VARIABLE, home.root().toString());
    environment.put(MARK_VARIABLE, HomeFiles.mark(home.root()));
    environment.put("LC_ALL", "C.UTF-8");
    // The C library would otherwise keep a pool of memory for each of many threads.
    environment.putIfAbsent("MALLOC_ARENA_MAX", "2");
    return new Payara(builder.start(), log, port, settings);
  }

  /** Returns once the application answers, or refuses as soon as it is clear that it will not. */
  ServerState awaitServing(ShutdownGuard guard) {
    if (!Processes.await(() -> isServing(guard), START_PATIENCE)) {
      throw failure("it did not answer within %d minutes".formatted(START_PATIENCE.toMinutes()));
    }
    ProcessIdentity server = ProcessIdentity.of(process.toHandle());
    return new ServerState(url(), server.pid(), server.started(), null);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Lets the server finish, then kills what remains. */
  static void stop(Home home) {
    List<ProcessHandle> processes = processes(home);
    // Once the server has ended, its sandboxes can no longer be traced to it.
    List<ProcessHandle> children = processes.stream().flatMap(ProcessHandle::descendants).toList();
    List<ProcessHandle> servers = processes.stream().filter(p -> !children.contains(p)).toList();
    servers.forEach(ProcessHandle::destroy);
    Processes.awaitEnd(servers, STOP_PATIENCE);
    Processes.kill(Stream.concat(children.stream(), processes(home).stream()).toList());
  }

  static List<ProcessHandle> processes(Home home) {
    try {
      String mark = MARK_VARIABLE + "=" + HomeFiles.mark(home.root());
      return Processes.matching(process -> Processes.read(process, "environ").contains(mark));
    } catch (IOException noHome) {
      return List.of();
    }
  }

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin/java").toString();
  }

  private static List<String> arguments(Home home, PayaraFolder folder, int port, String subPath) {
    List<String> words = new ArrayList<>();
    words.addAll(List.of("-Xms128m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    // The quick compiler alone halves the processor time of a start. The server mostly waits.
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=128m"));
    words.addAll(List.of("-Xlog:cds*=off", "-Xlog:aot*=off"));
    // Keeps Payara's name and version out of its error pages.
    words.add("-Dproduct.name=");
    words.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-Duser.language=en"));
    words.add("-Djava.io.tmpdir=" + folder.temporary());
    // Payara's own /openapi application would describe itself, and name Jersey's version.
    words.add("-Djersey.config.allowSystemPropertiesProvider=true");
    words.add("-Djersey.config.server.wadl.disableWadl=true");
    // Payara would trust its own list of authorities, and its published sample certificate.
    words.add(
        "-Djavax.net.ssl.trustStore=" + System.getProperty("java.home") + "/lib/security/cacerts");
    Pattern.compile("\\s+")
        .splitAsStream(System.getenv().getOrDefault(OPTIONS_VARIABLE, ""))
        .filter(option -> !option.isEmpty())
        .forEach(words::add);
    // The archive of classes keeps this path, and must go on working when the home is moved.
    words.addAll(List.of("-jar", home.root().relativize(folder.launcher()).toString()));
    words.addAll(List.of("--nohazelcast", "--disablephonehome", "--port", "" + port));
    words.addAll(List.of("--prebootcommandfile", folder.preboot().toString()));
    words.addAll(List.of("--logproperties", folder.logging().toString()));
    words.addAll(List.of("--deploy", home.root().relativize(folder.application()).toString()));
    words.addAll(List.of("--contextroot", subPath.isEmpty() ? "/" : subPath));
    return words;
  }

  private boolean isServing(ShutdownGuard guard) {
    guard.refuseIfRequested();
    if (!process.isAlive()) {
      throw failure(log.cause());
    }
    if (!log.saysReady()) {
      return false;
    }
    if (!Ports.isHeldBy(process.toHandle(), port)) {
      throw failure("another program took port " + port);
    }
    return switch (health()) {
      case HttpURLConnection.HTTP_OK -> true;
      case NO_ANSWER, HttpURLConnection.HTTP_UNAVAILABLE -> false;
      // After a failed deployment Payara stays up, and answers 404.
      default -> throw failure(log.cause());
    };
  }

  private int health() {
    try {
      var connection =
          (HttpURLConnection) URI.create(url() + "/healthz").toURL().openConnection(Proxy.NO_PROXY);
      connection.setConnectTimeout((int) ANSWER_PATIENCE.toMillis());
      connection.setReadTimeout((int) ANSWER_PATIENCE.toMillis());
      try {
        return connection.getResponseCode();
      } finally {
        connection.disconnect();
      }
    } catch (IOException e) {
      return NO_ANSWER;
    }
  }

  private String url() {
    String host = settings.listen().equals("0.0.0.0") ? Ports.LOOPBACK : settings.listen();
    return "http://" + host + ":" + port + settings.subPath();
  }

  private Refusal failure(String cause) {
    return Refusal.unavailable(
        "server-failed",
        "The server did not start: " + cause.replaceFirst("\\.?$", "."),
        "Everything is stopped again. The logs are in %s.".formatted(log.file().getParent()));
  }
}
