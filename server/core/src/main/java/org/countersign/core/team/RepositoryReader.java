package org.countersign.core.team;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.countersign.core.brief.Glob;
import org.countersign.core.task.Delivery;

/** Reads one entry of repositories. */
final class RepositoryReader {
  static final List<String> KEYS =
      List.of(
          "name",
          "url",
          "kept",
          "credential_secret",
          "host_key",
          "branch",
          "deliver",
          "forge",
          "evidence_notes",
          "toolchain",
          "image",
          "setup",
          "network",
          "gate",
          "gate_files",
          "gate_timeout",
          "gate_limits",
          "services",
          "data_class",
          "trust_level",
          "protected_paths",
          "sensitive_paths",
          "gates");
  static final List<String> LIMIT_KEYS = List.of("memory", "processes", "output");

  private RepositoryReader() {}

  static RepositorySpec read(
      Value entry,
      Addresses addresses,
      Set<String> providerSecrets,
      SandboxReader sandboxes,
      WatchReader watch) {
    Keys keys = new Keys(entry, "a repository", KEYS);
    String name = Names.member(keys.required("name"));
    boolean kept = keys.find("kept").map(Value::yesOrNo).orElse(false);
    if (kept) {
      requireNoRemote(keys);
    }
    String url = kept ? RepositorySpec.keptUrl(name) : addresses.repository(keys.required("url"));
    if (keys.find("host_key").isPresent() && !Addresses.isSsh(url)) {
      throw keys.required("host_key").bad("is only for a url that uses ssh", "Remove it.");
    }
    if (keys.find("forge").isPresent() && keys.find("deliver").isPresent()) {
      throw keys.required("deliver").bad("is not for a repository with a forge", "Remove it.");
    }
    Function<Value, String> secret = value -> credential(value, providerSecrets);
    String credential = keys.optional("credential_secret", secret);
    return new RepositorySpec(
        name,
        url,
        credential,
        keys.optional("host_key", HostKeys::read),
        keys.optional("branch", Names::branch),
        keys.find("deliver")
            .map(value -> value.oneOf(Delivery.Mode.class))
            .orElse(Delivery.Mode.MERGE),
        keys.list("toolchain", addresses::folder),
        keys.optional("image", Names::image),
        keys.optional("setup", Value::text),
        keys.list("network", Addresses::host),
        keys.find("gate")
            .map(Value::text)
            .or(() -> Optional.of("").filter(_ -> kept))
            .orElseThrow(() ->
                keys.missing(
                    "gate", "Add the command that tests a change, such as \"gate: make test\".")),
        keys.list("gate_files", value -> value.parsed(Glob::parse).pattern()),
        keys.find("gate_timeout")
            .map(Quantities::duration)
            .orElse(RepositorySpec.DEFAULT_GATE_TIMEOUT),
        keys.optional("gate_limits", RepositoryReader::limits),
        sandboxes.ofRepository(keys),
        // Left empty it is refused: taken as absent, it could lower the class.
        keys.mentioned("data_class").map(value -> value.oneOf(DataClass.class)).orElse(null),
        watch.level(keys),
        watch.paths(keys, "protected_paths"),
        watch.paths(keys, "sensitive_paths"),
        MethodReader.gates(keys),
        keys.find("evidence_notes").map(Value::yesOrNo).orElse(false),
        keys.optional("forge", value -> ForgeReader.read(value, url, credential, secret)));
  }

  private static void requireNoRemote(Keys keys) {
    for (String key :
        List.of(
            "url",
            "credential_secret",
            "host_key",
            "branch",
            "deliver",
            "forge",
            "evidence_notes")) {
      if (keys.find(key).isPresent()) {
        throw keys.required(key).bad("is not for a repository that the server keeps", "Remove it.");
      }
    }
  }

  private static GateLimits limits(Value value) {
    Keys keys = new Keys(value, "gate_limits", LIMIT_KEYS);
    return new GateLimits(
        keys.optional("memory", Quantities::size),
        keys.optional("processes", Quantities::count),
        keys.optional("output", Quantities::size));
  }

  private static String credential(Value value, Set<String> providerSecrets) {
    String name = Names.secret(value);
    if (providerSecrets.contains(name)) {
      throw value.refusal(
          "secret-used-twice",
          "names %s, which is also a provider's key_secret".formatted(name),
          "Give it another name: provider keys and git credentials are kept apart.");
    }
    return name;
  }
}
