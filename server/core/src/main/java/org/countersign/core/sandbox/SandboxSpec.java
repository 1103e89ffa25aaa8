package org.countersign.core.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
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
 * @param relays the same, with the service to which each port leads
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
    Limits limits,
    Map<Integer, NamedService> relays,
    Placement placement) {
  private static final int FIRST_UNPRIVILEGED_PORT = 1024;

  public SandboxSpec {
    relays = Map.copyOf(relays);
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

  public SandboxSpec(
      UUID run,
      List<String> command,
      Map<String, String> environment,
      List<Mount> mounts,
      List<Path> toolchain,
      @Nullable Path standardInput,
      Path gatewaySocket,
      List<Integer> loopbackServices,
      Limits limits) {
    this(
        run,
        command,
        environment,
        mounts,
        toolchain,
        standardInput,
        gatewaySocket,
        loopbackServices,
        limits,
        Map.of(),
        Placement.NONE);
  }

  public SandboxSpec placed(Placement where) {
    return new SandboxSpec(
        run,
        command,
        environment,
        mounts,
        toolchain,
        standardInput,
        gatewaySocket,
        loopbackServices,
        limits,
        relays,
        where);
  }

  /**
   * With a port for each service, and variables that name it. That is the service's own port where
   * the sandbox can listen on it, and else a free one above the gateway's.
   */
  public SandboxSpec reaching(List<NamedService> services) {
    List<Integer> others = new ArrayList<>(loopbackServices);
    services.stream()
        .filter(NamedService::onLoopback)
        .forEach(service -> others.remove(Integer.valueOf(service.port())));
    Map<Integer, NamedService> ports = new HashMap<>();
    Map<String, String> variables = new HashMap<>(environment);
    // Those on the host's loopback choose first, as `network` may promise the same port.
    for (NamedService service :
        services.stream().sorted(Comparator.comparing(each -> !each.onLoopback())).toList()) {
      int port =
          IntStream.concat(
                  IntStream.of(service.port()),
                  IntStream.iterate(SandboxPaths.GATEWAY_PORT, last -> last + 1))
              .filter(each -> each >= FIRST_UNPRIVILEGED_PORT && each != SandboxPaths.GATEWAY_PORT)
              .filter(each -> !others.contains(each) && !ports.containsKey(each))
              .findFirst()
              .orElseThrow();
      ports.put(port, service);
      variables.put(service.variable() + "_HOST", "127.0.0.1");
      variables.put(service.variable() + "_PORT", Integer.toString(port));
    }
    return new SandboxSpec(
        run,
        command,
        variables,
        mounts,
        toolchain,
        standardInput,
        gatewaySocket,
        others,
        limits,
        ports,
        placement);
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("sandbox-spec-invalid", reason, remedy);
  }
}
