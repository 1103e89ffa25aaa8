package org.countersign.runner;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;

/**
 * The sandbox's first process. It starts the relays, says that it is ready, waits for the server's
 * word, runs the command and exits with its status, at which the kernel ends all the others.
 *
 * <p>The bot cannot change that status. The kernel shields a namespace's first process from its
 * signals, the filter denies ptrace and its kin, and /proc is read-only.
 */
final class InitScript {
  static final String READY = "ready\n";

  /**
   * Once one side has finished sending, socat waits this long for the other. Its default is 0.5.
   */
  private static final int HALF_CLOSED_SECONDS = 86_400;

  private InitScript() {}

  /**
   * @param processes the value for RLIMIT_NPROC, or 0 for none
   */
  static String of(SandboxSpec spec, List<Toolchain> toolchains, Host host, long processes) {
    List<String> relays = new ArrayList<>();
    relays.add("relay " + SandboxPaths.GATEWAY_PORT + " UNIX-CONNECT:" + FileView.GATEWAY_SOCKET);
    for (int port : spec.loopbackServices()) {
      relays.add(
          "relay %s PROXY:127.0.0.1:127.0.0.1:%s,proxyport=%s,nodelay"
              .formatted(port, port, SandboxPaths.GATEWAY_PORT));
    }
    spec.relays()
        .forEach((port, service) ->
            relays.add(
                "relay %s %s"
                    .formatted(
                        port,
                        Shell.quote(
                            "PROXY:127.0.0.1:%s,proxyport=%s,nodelay"
                                .formatted(service.address(), SandboxPaths.GATEWAY_PORT)))));
    Map<String, String> environment = environment(spec, toolchains);
    List<String> command = new ArrayList<>();
    environment.forEach((name, value) -> command.add(name + "=" + value));
    command.add(host.utility("prlimit").toString());
    command.add("--core=0");
    if (processes > 0) {
      command.add("--nproc=" + withinOwnLimit(processes));
    }
    command.add("--");
    command.addAll(spec.command());
    return """
    trap : HUP INT QUIT TERM
    relay() {
      (
        trap '' PIPE
        %s -d -d -b 65536 -t %s \\
          "TCP4-LISTEN:$1,bind=127.0.0.1,reuseaddr,fork,backlog=256,nodelay" "$2" \\
          </dev/null 2>&1 >/dev/null &
      ) | (
        while read -r line; do
          case $line in *' listening on '*) exit 0 ;; esac
          said="$said $line"
        done
        echo "socat cannot listen on port $1:$said" >&2
        exit 1
      ) || exit 1
    }
    %s
    printf %s
    read -r _ || exit 1
    exec <%s
    program=%s
    if ! (PATH=%s; command -v -- "$program" || [ -e "$program" ]) >/dev/null; then
      printf 'countersign: there is no program %%s in the sandbox. %%s\\n' "$program" \\
        "Install it under /usr, or name its folder in the repository's toolchain." >&2
      exit 127
    fi
    env -i -- %s
    exit $?
    """
        .formatted(
            Shell.quote(host.socat()),
            HALF_CLOSED_SECONDS,
            String.join("\n", relays),
            Shell.quote(READY),
            FileView.STANDARD_INPUT,
            Shell.quote(spec.command().getFirst()),
            Shell.quote(environment.getOrDefault("PATH", "")),
            Shell.words(command));
  }

  private static Map<String, String> environment(SandboxSpec spec, List<Toolchain> toolchains) {
    Map<String, String> variables = new TreeMap<>();
    StringBuilder path = new StringBuilder();
    for (Toolchain toolchain : toolchains) {
      boolean hasBin = Files.isDirectory(toolchain.real().resolve("bin"));
      path.append(hasBin ? toolchain.path().resolve("bin") : toolchain.path()).append(':');
      if (Files.exists(toolchain.real().resolve("bin/java"))) {
        variables.putIfAbsent("JAVA_HOME", toolchain.path().toString());
      }
    }
    variables.put("PATH", path + Shell.PATH);
    variables.put("HOME", SandboxPaths.HOME);
    variables.put("USER", "bot");
    variables.put("LOGNAME", "bot");
    variables.put("SHELL", Files.isExecutable(Path.of("/bin/bash")) ? "/bin/bash" : "/bin/sh");
    variables.put("LANG", "C.UTF-8");
    variables.put("TMPDIR", "/tmp");
    variables.putAll(spec.environment());
    return variables;
  }

  /** A limit cannot be raised above the server's own hard one. */
  private static long withinOwnLimit(long wanted) {
    Matcher hard =
        Pattern.compile("Max processes +\\S+ +(\\d{1,18}) ")
            .matcher(Proc.text(Path.of("/proc/self/limits")));
    return hard.find() ? Math.min(wanted, Long.parseLong(hard.group(1))) : wanted;
  }
}
