package org.countersign.core.sandbox;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.brief.PathRules;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * A run's effective sandbox: what was asked for, less what a ceiling withholds.
 *
 * @param network the hosts that it may reach besides its provider
 * @param withheld a sentence for each thing that was asked for and not given
 */
public record Confinement(
    Profile profile,
    PathView paths,
    List<String> network,
    List<NamedService> services,
    boolean webSearch,
    Map<String, String> env,
    @Nullable KeptStorage storage,
    List<String> withheld,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<GivenConnector> connectors) {
  public Confinement {
    network = List.copyOf(network);
    services = List.copyOf(services);
    env = Collections.unmodifiableSortedMap(new TreeMap<>(env));
    withheld = List.copyOf(withheld);
    connectors = connectors == null ? List.of() : List.copyOf(connectors);
  }

  public Confinement(
      Profile profile,
      PathView paths,
      List<String> network,
      List<NamedService> services,
      boolean webSearch,
      Map<String, String> env,
      @Nullable KeptStorage storage,
      List<String> withheld) {
    this(profile, paths, network, services, webSearch, env, storage, withheld, List.of());
  }

  public Confinement with(GivenConnector connector) {
    return new Confinement(
        profile,
        paths,
        network,
        services,
        webSearch,
        env,
        storage,
        withheld,
        Stream.concat(connectors.stream(), Stream.of(connector)).toList());
  }

  /** Those that were assigned, and the one that says where kept storage is. */
  public Map<String, String> variables() {
    Map<String, String> variables = new TreeMap<>(env);
    if (storage != null) {
      variables.put("COUNTERSIGN_STORAGE", KeptStorage.PATH);
    }
    return variables;
  }

  /** Without its kept storage. */
  public Confinement withoutStorage(String why) {
    return new Confinement(
            profile, paths, network, services, webSearch, env, null, withheld, connectors)
        .withholding("Kept storage is withheld, " + why);
  }

  public Confinement withholding(String sentence) {
    return new Confinement(
        profile,
        paths,
        network,
        services,
        webSearch,
        env,
        storage,
        Stream.concat(withheld.stream(), Stream.of(sentence)).toList(),
        connectors);
  }

  public Confinement seeing(PathView others) {
    return new Confinement(
        profile, others, network, services, webSearch, env, storage, withheld, connectors);
  }

  /** For people, by subject. It leaves out what the run does not have. */
  public Map<String, String> describe() {
    Map<String, String> parts = new LinkedHashMap<>();
    parts.put("profile", profile.word());
    parts.put("reads", spell(paths.read(), "all"));
    parts.put("denied", paths.denyRead().toString());
    parts.put("writes", spell(paths.write(), ""));
    parts.put("hosts", network.isEmpty() ? "none" : String.join(", ", network));
    parts.put(
        "services",
        services.stream()
            .map(each -> "%s (%s)".formatted(each.name(), each.address()))
            .collect(joining(", ")));
    parts.put("connectors", connectors.stream().map(GivenConnector::spelt).collect(joining(", ")));
    parts.put("web search", webSearch ? "on" : "");
    parts.put("variables", String.join(", ", env.keySet()));
    if (storage != null) {
      parts.put(
          "kept storage",
          "%s, up to %s"
              .formatted(
                  storage.shared() == null ? "its own" : "shared as " + storage.shared(),
                  Sizes.rounded(storage.size())));
    }
    parts.values().removeIf(String::isEmpty);
    return parts;
  }

  /** What a bot has to know of it to make use of it. */
  public List<String> advice() {
    List<String> advice = new ArrayList<>();
    if (!paths.read().isEmpty()) {
      advice.add("The workspace holds only: %s.".formatted(spell(paths.read(), "")));
    }
    if (!paths.write().isEmpty()) {
      advice.add("Changes are kept only in: %s.".formatted(spell(paths.write(), "")));
    }
    if (!paths.denyRead().patterns().isEmpty()) {
      advice.add(
          "Files at these paths are neither shown nor kept: %s.".formatted(paths.denyRead()));
    }
    for (NamedService service : services) {
      advice.add(
          "The service %s answers at $%s_HOST, port $%s_PORT."
              .formatted(service.name(), service.variable(), service.variable()));
    }
    if (storage != null) {
      advice.add(
          "$COUNTERSIGN_STORAGE is a folder of up to %s that is kept for %s."
              .formatted(
                  Sizes.rounded(storage.size()),
                  storage.shared() == null ? "your later runs" : "later runs of this task"));
    }
    if (connectors.stream().anyMatch(GivenConnector::mayAct)) {
      advice.add(
          "A call of a connector's tool that may act waits for a person, for up to 15 minutes. Make it once, with its final arguments.");
    }
    return advice;
  }

  /** {@link #describe}, on one line. */
  public String summary() {
    return describe().entrySet().stream()
        .map(part -> part.getKey() + ": " + part.getValue())
        .collect(joining("; "));
  }

  private static String spell(List<PathRules> lists, String unbounded) {
    return lists.isEmpty()
        ? unbounded
        : lists.stream()
            .map(rules -> rules.patterns().isEmpty() ? "nothing" : rules.toString())
            .collect(joining(", within "));
  }
}
