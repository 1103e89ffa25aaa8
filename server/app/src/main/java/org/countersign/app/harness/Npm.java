package org.countersign.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.UpstreamProxy;
import org.countersign.gateway.SandboxTrust;

/** The machine's npm, with its own settings except where the company's network has others. */
record Npm(List<String> program, CompanyNetwork network) {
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
      String said = new String(Files.readAllBytes(log), UTF_8);
      UpstreamProxy proxy = network.proxy();
      throw failure(spec, proxy == null ? said : proxy.masked(said));
    }
    return folder.resolve("node_modules").resolve(name);
  }

  private Process start(String spec, Path folder, Path log) throws IOException {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of("install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-save"));
    command.addAll(List.of("--no-update-notifier", "--loglevel=error", "--prefix=" + folder, spec));
    ProcessBuilder builder = new ProcessBuilder(command);
    joinNetwork(builder.environment(), folder);
    Process npm;
    try {
      npm =
          builder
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

  // Every user of the machine can read a program's arguments, but not its variables.
  private void joinNetwork(Map<String, String> environment, Path folder) throws IOException {
    UpstreamProxy proxy = network.proxy();
    if (proxy != null) {
      environment.keySet().removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("proxy"));
      environment.put("npm_config_proxy", proxy.urlWithPassword());
      environment.put("npm_config_https_proxy", proxy.urlWithPassword());
      environment.put("npm_config_noproxy", String.join(",", proxy.directHosts()));
      environment.put("npm_config_logs_max", "0");
    }
    if (!network.authorities().isEmpty()) {
      Path bundle = folder.resolve("ca-bundle.pem");
      Files.writeString(bundle, SandboxTrust.pem(network.authorities()));
      environment.put("NODE_EXTRA_CA_CERTS", bundle.toString());
    }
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
        "Name your proxy in the home's network.conf, or your mirror with npm config set as the server's user, then try again.");
  }
}
