package org.countersign.runner.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.jspecify.annotations.Nullable;

/**
 * What init is to run. Paths are those inside the sandbox.
 *
 * @param variables laid over the image's own
 * @param writable the writable mounts
 * @param temporary the other folders that take writes, where the sandbox has them
 * @param relays for a port of the sandbox's loopback, the address that it asks the gateway for
 * @param gatewaySocket null where another process holds the gateway's port
 */
public record InitLaunch(
    List<String> command,
    Map<String, String> variables,
    @Nullable String standardInput,
    List<String> writable,
    List<String> temporary,
    Map<Integer, String> relays,
    @Nullable String gatewaySocket,
    int processes) {
  private static final Map<String, String> USUAL_VARIABLES =
      Map.of(
          "HOME", SandboxPaths.HOME,
          "USER", "bot",
          "LOGNAME", "bot",
          "LANG", "C.UTF-8",
          "TMPDIR", "/tmp");

  public static InitLaunch of(
      SandboxSpec spec,
      @Nullable String gatewaySocketInside,
      @Nullable String standardInputInside) {
    Map<String, String> variables = new TreeMap<>(USUAL_VARIABLES);
    variables.putAll(spec.environment());
    Map<Integer, String> relays = new TreeMap<>();
    spec.loopbackServices().forEach(port -> relays.put(port, "127.0.0.1:" + port));
    spec.relays().forEach((port, service) -> relays.put(port, service.address()));
    return new InitLaunch(
        spec.command(),
        variables,
        standardInputInside,
        spec.mounts().stream().filter(Mount::writable).map(Mount::target).toList(),
        Stream.of("/tmp", "/var/tmp", "/dev/shm", SandboxPaths.HOME, SandboxPaths.WORKSPACE)
            .filter(folder -> spec.mounts().stream().noneMatch(m -> m.target().equals(folder)))
            .toList(),
        relays,
        gatewaySocketInside,
        spec.limits().processes().value());
  }

  /** As {@code launch.c} reads it. The filter is not in it, as it depends on the processor. */
  public byte[] bytes() {
    StringBuilder fields = new StringBuilder();
    command.forEach(word -> add(fields, 'a', word));
    variables.forEach((name, value) -> add(fields, 'e', name + "=" + value));
    writable.forEach(folder -> add(fields, 'w', folder));
    temporary.forEach(folder -> add(fields, 't', folder));
    relays.forEach((port, address) -> add(fields, 'r', port + " " + address));
    add(fields, 'i', standardInput);
    add(fields, 's', gatewaySocket);
    add(fields, 'g', Integer.toString(SandboxPaths.GATEWAY_PORT));
    add(fields, 'p', Integer.toString(processes));
    return fields.toString().getBytes(UTF_8);
  }

  private static void add(StringBuilder fields, char letter, @Nullable String text) {
    if (text == null) {
      return;
    }
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("A launch cannot hold a NUL character.");
    }
    fields.append(letter).append(text).append('\0');
  }
}
