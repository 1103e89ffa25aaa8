package org.countersign.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;

/** The machine's npm, with the machine's own registry, proxy and certificate settings. */
record Npm(List<String> program) {
  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final int QUOTED_LINES = 3;
  private static final Pattern ERROR_PREFIX = Pattern.compile("^npm (error|ERR!) ?");
  private static final Pattern NO_NETWORK =
      Pattern.compile("ENOTFOUND|EAI_AGAIN|ECONN[A-Z]+|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTCACHED");

  /** Unpacks a package below an empty folder, runs none of its scripts, and says where it is. */
  Path fetch(String name, String version, Path folder) throws IOException, InterruptedException {
    String spec = name + "@" + version;
    Path log = folder.resolve("npm.log");
    Process npm = start(spec, folder, log);
    try {
      if (!npm.waitFor(PATIENCE)) {
        throw unreachable(spec, "no end after %d minutes".formatted(PATIENCE.toMinutes()));
      }
    } finally {
      npm.destroyForcibly();
    }
    if (npm.exitValue() != 0) {
      throw failure(spec, new String(Files.readAllBytes(log), UTF_8));
    }
    return folder.resolve("node_modules").resolve(name);
  }

  private Process start(String spec, Path folder, Path log) throws IOException {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of("install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-save"));
    command.addAll(List.of("--no-update-notifier", "--loglevel=error", "--prefix=" + folder, spec));
    Process npm;
    try {
      npm =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException e) {
      throw Refusal.unavailable(
          "npm-missing",
          "The harness comes from npm, and the server cannot start npm.",
          "Install npm (on Debian and Ubuntu: sudo apt-get install npm), then try again.",
          e);
    }
    npm.getOutputStream().close();
    return npm;
  }

  private static Refusal failure(String spec, String log) {
    String said =
        log.lines()
            .map(line -> ERROR_PREFIX.matcher(line).replaceFirst("").strip())
            .filter(line -> !line.isEmpty())
            .limit(QUOTED_LINES)
            .collect(Collectors.joining("; "));
    if (NO_NETWORK.matcher(log).find()) {
      return unreachable(spec, said);
    }
    return Refusal.unavailable(
        "npm-failed",
        "npm could not install %s (%s).".formatted(spec, said),
        "Check, as the server's user, that this works: npm view " + spec);
  }

  private static Refusal unreachable(String spec, String said) {
    return Refusal.unavailable(
        "npm-registry-unreachable",
        "npm could not reach its registry for %s (%s).".formatted(spec, said),
        "As the server's user, name your mirror or proxy with npm config set, then try again.");
  }
}
