package org.countersign.runner.container;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.runner.OwnSettings;

/**
 * One container, as arguments to the engine. It says even what is the default, because the host's
 * settings for the engine may have changed that.
 *
 * @param binds with real paths as sources
 * @param temporary the folders that are kept in memory
 */
record Blueprint(
    String name,
    Image image,
    long user,
    long group,
    List<Mount> binds,
    List<String> temporary,
    Limits limits,
    BigDecimal cpus) {
  static final String INIT = "/countersign/runner/init";
  static final String CONTROL_SOCKET = "/countersign/runner/control";
  static final String GATEWAY_SOCKET = "/countersign/runner/gateway";
  static final String STANDARD_INPUT = "/countersign/runner/input";

  private static final String SHARED_MEMORY = "/dev/shm";

  /** Room for init, and for the one process too many that it has to see to end the run. */
  private static final int SPARE_PROCESSES = 2;

  /** The runtime's own threads count while it makes the container. */
  private static final int LEAST_PROCESSES = 16;

  private static final List<String> ISOLATION =
      List.of(
          "--network=none",
          "--ipc=private",
          "--cgroupns=private",
          "--cap-drop=ALL",
          "--security-opt=no-new-privileges",
          // SELinux would keep init from the server's sockets.
          "--security-opt=label=disable",
          "--read-only",
          "--init=false",
          "--restart=no",
          // The engine would run an image's health check beside init, and unconfined by it.
          "--no-healthcheck",
          "--stop-signal=SIGTERM",
          "--workdir=/",
          "--hostname=" + OwnSettings.HOSTNAME);

  private static final List<String> PODMAN =
      List.of(
          "--pid=private",
          "--uts=private",
          "--no-hosts",
          "--image-volume=ignore",
          "--systemd=false",
          "--sdnotify=ignore",
          "--http-proxy=false",
          "--env-host=false",
          "--unsetenv-all",
          // Where mounts.conf puts the host's subscription keys.
          "--security-opt=mask=/run/secrets");

  /** Docker's client adds these from its settings, unless they are named. */
  private static final List<String> PROXY_VARIABLES =
      List.of("HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY");

  List<String> arguments(boolean podman, EngineFacts facts) {
    List<String> arguments = new ArrayList<>(List.of("run", "--detach", "--pull=never"));
    arguments.addAll(List.of("--name=" + name, "--user=" + user + ":" + group));
    arguments.addAll(ISOLATION);
    if (podman) {
      arguments.addAll(PODMAN);
      image.variables().forEach(variable -> arguments.add("--env=" + variable));
    } else {
      for (String variable : PROXY_VARIABLES) {
        arguments.add("--env=" + variable);
        arguments.add("--env=" + variable.toLowerCase(Locale.ROOT));
      }
    }
    // Either way, the bot's id inside is the one that owns its folders outside.
    arguments.add(facts.rootless() ? "--userns=keep-id" : "--userns=host");
    arguments.addAll(limits(facts));
    arguments.addAll(mounts());
    arguments.addAll(List.of("--entrypoint=" + INIT, image.id(), "unix:" + CONTROL_SOCKET));
    return arguments;
  }

  private List<String> limits(EngineFacts facts) {
    List<String> arguments = new ArrayList<>();
    if (facts.holdsMemory()) {
      arguments.add("--memory=" + limits.memory().value());
      arguments.add("--memory-swap=" + limits.memory().value());
    }
    if (facts.holdsProcesses()) {
      long processes = (long) limits.processes().value() + SPARE_PROCESSES;
      arguments.add("--pids-limit=" + Math.max(processes, LEAST_PROCESSES));
    }
    if (facts.holdsCpu()) {
      // Docker refuses more than the machine has.
      arguments.add("--cpus=" + cpus.min(BigDecimal.valueOf(facts.processors())).toPlainString());
    }
    return arguments;
  }

  private List<String> mounts() {
    List<String> arguments = new ArrayList<>();
    long size = Math.max(1, limits.memory().value() / 2);
    for (String folder : temporary) {
      arguments.add(
          folder.equals(SHARED_MEMORY)
              ? "--shm-size=" + size
              : "--tmpfs=" + folder + ":rw,exec,nosuid,nodev,mode=1777,size=" + size);
    }
    for (Mount bind : binds.stream().sorted(Comparator.comparing(Mount::target)).toList()) {
      arguments.add(
          "--mount=type=bind,%s,%s%s"
              .formatted(
                  field("source", bind.source()),
                  field("target", Path.of(bind.target())),
                  bind.writable() ? "" : ",readonly"));
    }
    return arguments;
  }

  /** Both engines read the option as a line of CSV. */
  private static String field(String key, Path path) {
    return "\"" + key + "=" + path.toString().replace("\"", "\"\"") + "\"";
  }
}
