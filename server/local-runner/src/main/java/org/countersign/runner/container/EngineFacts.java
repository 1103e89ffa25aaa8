package org.countersign.runner.container;

import java.io.IOException;
import java.util.List;
import org.countersign.core.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What an engine says of itself, and which limits it can hold on this machine. */
record EngineFacts(
    String version,
    boolean rootless,
    int processors,
    boolean holdsMemory,
    boolean holdsProcesses,
    boolean holdsCpu) {

  static EngineFacts of(Engine engine) {
    EngineFacts facts;
    try {
      JsonNode info = JsonMapper.shared().readTree(engine.ask("info", "--format", "{{json .}}"));
      facts = engine.isPodman() ? ofPodman(info) : ofDocker(info);
    } catch (IOException | JacksonException e) {
      throw Refusal.unavailable(
          "runner-program-unusable",
          "The container engine does not answer (%s).".formatted(e.getMessage()),
          "See that `%s info` works for the server's user.".formatted(engine.name()),
          e);
    }
    // It can map the server's user to nobody but the container's root.
    if (facts.rootless && !engine.isPodman()) {
      throw Refusal.unavailable(
          "runner-unsupported",
          "Under rootless Docker, a bot that is not root cannot write to its workspace.",
          "Use rootless Podman, or a Docker that runs as root.");
    }
    return facts;
  }

  static EngineFacts ofPodman(JsonNode info) {
    JsonNode host = info.path("host");
    boolean rootless = host.path("security").path("rootless").asBoolean(false);
    // Under version 1, or without a session of systemd, it names the controllers and ignores
    // limits.
    boolean powerless =
        rootless
            && !(host.path("cgroupVersion").asString("").equals("v2")
                && host.path("cgroupManager").asString("").equals("systemd"));
    List<String> controllers = powerless ? List.of() : texts(host.path("cgroupControllers"));
    return new EngineFacts(
        info.path("version").path("Version").asString(""),
        rootless,
        host.path("cpus").asInt(1),
        controllers.contains("memory"),
        controllers.contains("pids"),
        controllers.contains("cpu"));
  }

  private static EngineFacts ofDocker(JsonNode info) throws IOException {
    // Some versions of the client exit with 0 although no daemon answered.
    List<String> errors = texts(info.path("ServerErrors"));
    if (!errors.isEmpty()) {
      throw new IOException(errors.getFirst());
    }
    return new EngineFacts(
        info.path("ServerVersion").asString(""),
        texts(info.path("SecurityOptions")).contains("name=rootless"),
        info.path("NCPU").asInt(1),
        info.path("MemoryLimit").asBoolean(false),
        info.path("PidsLimit").asBoolean(false),
        info.path("CpuCfsQuota").asBoolean(false));
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(each -> each.asString("")).toList();
  }
}
