package org.countersign.runner.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;

/** The command line of Podman or Docker. */
final class Engine {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());

  /** What an engine needs to find its settings. It gets no proxy and no secret to pass on. */
  private static final Pattern OWN_VARIABLES =
      Pattern.compile(
          "PATH|HOME|USER|TMPDIR|DBUS_SESSION_BUS_ADDRESS|XDG_(RUNTIME_DIR|(CONFIG|DATA)_HOME)"
              + "|CONTAINERS_\\w+|DOCKER_(HOST|CONTEXT|CONFIG|API_VERSION)");

  /** Rootless Podman may copy a whole image before its first container. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final String name;
  private final Map<String, String> environment;

  Engine(String name, Map<String, String> environment) {
    this.name = name;
    this.environment = new HashMap<>(environment);
    this.environment.keySet().removeIf(OWN_VARIABLES.asMatchPredicate().negate());
  }

  String name() {
    return name;
  }

  boolean isPodman() {
    return name.equals("podman");
  }

  String ask(String... arguments) throws IOException {
    return ask(Path.of("/"), List.of(arguments));
  }

  /**
   * Returns what it printed. An interrupt does not cut it short, so no container is left half made.
   *
   * @throws IOException with the engine's own complaint
   */
  String ask(Path folder, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(program().toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.start();
    process.getOutputStream().close();
    CompletableFuture<String> out = read(process.getInputStream());
    CompletableFuture<String> err = read(process.getErrorStream());
    try {
      CompletableFuture.allOf(out, err, process.onExit())
          .orTimeout(PATIENCE.toMillis(), MILLISECONDS)
          .join();
    } catch (CompletionException e) {
      process.destroyForcibly();
      throw new IOException(name + " did not answer in time", e);
    }
    if (process.exitValue() != 0) {
      throw new IOException(name + ": " + complaint(err.join(), process.exitValue()));
    }
    return out.join().strip();
  }

  /** Kills the container, if it runs, and removes it. What fails is left to the next sweep. */
  void remove(String container) {
    List<String> arguments = new ArrayList<>(List.of("rm", "--force", "--volumes"));
    if (isPodman()) {
      arguments.addAll(List.of("--ignore", "--time=0"));
    }
    arguments.add(container);
    try {
      ask(arguments.toArray(String[]::new));
    } catch (IOException | Refusal e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot remove {0}: {1}", container, e.getMessage());
    }
  }

  private Path program() {
    return Stream.of(environment.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin").split(":"))
        .map(folder -> Path.of(folder, name))
        .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(() ->
            Refusal.unavailable(
                "runner-program-missing",
                "The container runner needs %s, which is not installed.".formatted(name),
                "Install it, or name another engine in runner.conf."));
  }

  /** Warnings come first, and Docker ends with a pointer to its help. */
  private static String complaint(String printed, int status) {
    String line =
        printed
            .lines()
            .filter(each -> !each.isBlank() && !each.contains("--help"))
            .reduce((first, second) -> second)
            .orElse(Integer.toString(status));
    return line.substring(0, Math.min(line.length(), 1000)).replaceFirst("^Error: ", "").strip();
  }

  private static CompletableFuture<String> read(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            return "";
          }
        },
        work -> Thread.ofPlatform().daemon().name("engine-output").start(work));
  }
}
