package org.countersign.cli.invocation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.countersign.core.Refusal;

/** One of the user's own programs, such as {@code git}, run in one folder. */
public record Program(Path file, Path folder, Map<String, String> environment) {
  private static final Duration LONGEST_RUN = Duration.ofMinutes(30);

  /** Searches the absolute folders of the invocation's PATH. */
  public static Optional<Program> find(Invocation invocation, String name) {
    return Arrays.stream(invocation.variable("PATH").orElse("/usr/bin:/bin").split(":"))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .map(file -> new Program(file, invocation.workingFolder(), invocation.environment()));
  }

  public static Program require(Invocation invocation, String name) {
    return find(invocation, name)
        .orElseThrow(() ->
            Refusal.unavailable(
                "program-missing",
                "This command needs `%s`, which is not on the PATH.".formatted(name),
                "Install it, and try again."));
  }

  public Program in(Path folder) {
    return new Program(file, folder, environment);
  }

  public Program with(Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(variables);
    return new Program(file, folder, all);
  }

  /** What it printed, if it succeeded and printed anything. */
  public Optional<String> ask(String... arguments) {
    Outcome outcome = attempt(arguments);
    return Optional.of(outcome.out()).filter(out -> outcome.succeeded() && !out.isEmpty());
  }

  /** What it wrote to standard error, whether or not it succeeded. */
  public String complaints(String... arguments) {
    return attempt(arguments).err();
  }

  public boolean succeeds(String... arguments) {
    return attempt(arguments).succeeded();
  }

  /** What it printed. A failure is a refusal that quotes its complaint. */
  public String run(String... arguments) {
    Outcome outcome = attempt(arguments);
    if (!outcome.succeeded()) {
      throw Refusal.unavailable(
          "program-failed",
          "`%s` failed in %s: %s".formatted(file.getFileName(), folder, outcome.err()),
          "Put that right, and try again.");
    }
    return outcome.out();
  }

  private Outcome attempt(String... arguments) {
    List<String> command = new ArrayList<>(List.of(file.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    try (Scratch out = Scratch.create();
        Scratch err = Scratch.create()) {
      Process process =
          builder.redirectOutput(out.path().toFile()).redirectError(err.path().toFile()).start();
      try {
        process.getOutputStream().close();
        boolean ended = process.waitFor(LONGEST_RUN.toSeconds(), TimeUnit.SECONDS);
        return ended
            ? new Outcome(process.exitValue() == 0, read(out), read(err))
            : new Outcome(false, "", "it did not end in time");
      } finally {
        process.destroy();
      }
    } catch (IOException e) {
      return new Outcome(false, "", String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Outcome(false, "", "it was interrupted");
    }
  }

  private static String read(Scratch file) throws IOException {
    return new String(Files.readAllBytes(file.path()), UTF_8).stripTrailing();
  }

  private record Outcome(boolean succeeded, String out, String err) {}
}
