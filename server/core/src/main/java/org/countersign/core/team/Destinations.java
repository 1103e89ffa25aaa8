package org.countersign.core.team;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.egress.Target;
import org.countersign.core.serving.RunnerSettings;

/** Every host and every folder of the server that a team file names. */
public final class Destinations {
  private static final Pattern SSH_URL = Pattern.compile("ssh://(?:[^/@]*@)?([^/]+)(?:/.*)?");
  private static final Pattern SCP_LIKE = Pattern.compile("(?:[^/@]*@)?(\\[[^\\]]*]|[^:/]+):.*");

  private Destinations() {}

  /** Host patterns and absolute paths. */
  public static List<String> of(TeamSpec policy) {
    return of(policy, RunnerSettings.Kind.LOCAL);
  }

  /** Without the toolchains, if the runner ignores them. */
  public static List<String> of(TeamSpec policy, RunnerSettings.Kind runner) {
    return byPath(policy, runner).values().stream().flatMap(List::stream).toList();
  }

  /** Where the first such entry stands, as in a {@link TeamDocument}. Empty if there is none. */
  public static List<String> pathOf(
      TeamSpec policy, RunnerSettings.Kind runner, Predicate<String> sought) {
    return byPath(policy, runner).entrySet().stream()
        .filter(named -> named.getValue().stream().anyMatch(sought))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(List.of());
  }

  private static Map<List<String>, List<String>> byPath(
      TeamSpec policy, RunnerSettings.Kind runner) {
    Map<List<String>, List<String>> named = new LinkedHashMap<>();
    named.put(List.of("network"), policy.network());
    for (RepositorySpec repository : policy.repositories()) {
      Function<String, List<String>> at =
          key -> List.of(TeamDocument.REPOSITORIES, repository.name(), key);
      named.put(
          at.apply("url"),
          repository.isLocal()
              ? List.of(repository.url())
              : repository.isKept() ? List.of() : spelt(ofRemote(repository.url())));
      if (repository.forge() != null) {
        named.put(at.apply("forge"), spelt(Target.ofUrl(repository.forge().apiUrl())));
      }
      named.put(at.apply("toolchain"), repository.toolchain());
      named.put(at.apply("network"), repository.network());
      named.put(
          at.apply("services"),
          repository.services().stream().map(service -> service.address()).toList());
    }
    for (ProviderSpec provider : policy.providers()) {
      named.put(
          List.of(TeamDocument.PROVIDERS, provider.name(), "base_url"),
          spelt(Target.ofUrl(provider.baseUrl())));
    }
    for (ConnectorSpec connector : policy.connectors()) {
      named.put(
          List.of(TeamDocument.CONNECTORS, connector.name(), "url"), spelt(connector.target()));
    }
    for (BotSpec bot : policy.bots()) {
      named.put(List.of(TeamDocument.BOTS, bot.name(), "toolchain"), bot.toolchain());
      named.put(List.of(TeamDocument.BOTS, bot.name(), "network"), bot.network());
      if (bot.sandbox() != null) {
        named.put(
            List.of(TeamDocument.BOTS, bot.name(), "sandbox", "services"),
            bot.sandbox().services().stream().map(service -> service.address()).toList());
      }
    }
    if (runner != RunnerSettings.Kind.LOCAL) {
      named.keySet().removeIf(path -> path.getLast().equals("toolchain"));
    }
    return named;
  }

  private static List<String> spelt(Optional<Target> target) {
    return target.stream().map(Target::toString).toList();
  }

  /** The host and port of a repository's url. A local one has none. */
  public static Optional<Target> ofRemote(String url) {
    if (!Addresses.isSsh(url)) {
      return Target.ofUrl(url);
    }
    Matcher ssh = (url.startsWith("ssh://") ? SSH_URL : SCP_LIKE).matcher(url);
    return ssh.matches() ? Target.parse(ssh.group(1), 22) : Optional.empty();
  }
}
