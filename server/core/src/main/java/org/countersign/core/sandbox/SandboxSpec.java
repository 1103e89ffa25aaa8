package org.countersign.core.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * One command and all that it may see. It starts in {@link SandboxPaths#WORKSPACE}.
 *
 * @param environment added to the runner's own few variables, and wins over them
 * @param toolchain folders seen read-only at the same path. Their {@code bin} comes first on PATH,
 *     and the first that holds {@code bin/java} is JAVA_HOME.
 * @param standardInput a file; without one the input is empty
 * @param gatewaySocket the run's unix socket, reached inside at {@link SandboxPaths#GATEWAY_URL}
 * @param loopbackServices ports of the sandbox's loopback that ask the gateway for a tunnel to the
 *     same port of the host's
 */
public record SandboxSpec(
    UUID run,
    List<String> command,
    Map<String, String> environment,
    List<Mount> mounts,
    List<Path> toolchain,
    @Nullable Path standardInput,
    Path gatewaySocket,
    List<Integer> loopbackServices,
    Limits limits) {
  public SandboxSpec {
    command = List.copyOf(command);
    environment = Map.copyOf(environment);
    mounts = List.copyOf(mounts);
    toolchain = List.copyOf(toolchain);
    loopbackServices = loopbackServices.stream().distinct().toList();
    if (command.isEmpty() || command.getFirst().isEmpty()) {
      throw bad("The command names no program.", "Name the program to run.");
    }
    if (command.stream().anyMatch(word -> word.contains("\0"))) {
      throw bad("The command holds a NUL character.", "Take it out.");
    }
    environment.forEach((name, value) -> {
      if (name.isEmpty() || name.contains("=") || (name + value).contains("\0")) {
        throw bad(
            "The variable '" + name.replace('\0', '?') + "' cannot be set.",
            "Give it a name without '=', and take any NUL character out.");
      }
    });
    for (int port : loopbackServices) {
      if (port < 1 || port > 65535 || port == SandboxPaths.GATEWAY_PORT) {
        throw bad(
            "Port " + port + " cannot be relayed into a sandbox.",
            "Use a port from 1 to 65535, other than the gateway's %d."
                .formatted(SandboxPaths.GATEWAY_PORT));
      }
    }
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("sandbox-spec-invalid", reason, remedy);
  }
}
