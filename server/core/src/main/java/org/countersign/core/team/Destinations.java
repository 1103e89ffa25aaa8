package org.countersign.core.team;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.egress.Target;

/** Every host and every folder of the server that a team file names. */
public final class Destinations {
  private static final Pattern SSH_URL = Pattern.compile("ssh://(?:[^/@]*@)?([^/]+)(?:/.*)?");
  private static final Pattern SCP_LIKE = Pattern.compile("(?:[^/@]*@)?(\\[[^\\]]*]|[^:/]+):.*");

  private Destinations() {}

  /** Host patterns and absolute paths. */
  public static List<String> of(TeamSpec policy) {
    List<String> named = new ArrayList<>(policy.network());
    for (RepositorySpec repository : policy.repositories()) {
      if (repository.isLocal()) {
        named.add(repository.url());
      }
      ofRemote(repository.url()).ifPresent(target -> named.add(target.toString()));
      named.addAll(repository.toolchain());
      named.addAll(repository.network());
      repository.services().forEach(service -> named.add(service.address()));
    }
    for (ProviderSpec provider : policy.providers()) {
      Target.ofUrl(provider.baseUrl()).ifPresent(target -> named.add(target.toString()));
    }
    for (BotSpec bot : policy.bots()) {
      named.addAll(bot.toolchain());
      named.addAll(bot.network());
      if (bot.sandbox() != null) {
        bot.sandbox().services().forEach(service -> named.add(service.address()));
      }
    }
    return List.copyOf(named);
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
