package org.countersign.cli.init;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Program;
import org.jspecify.annotations.Nullable;

/** Where the server fetches a repository from, as the user's clone has it. */
record RemoteUrl(String url, @Nullable String branch) {
  static RemoteUrl of(Program git) {
    Optional<String> current = git.ask("symbolic-ref", "--quiet", "--short", "HEAD");
    List<String> remotes = git.ask("remote").orElse("").lines().toList();
    if (remotes.isEmpty()) {
      return new RemoteUrl(git.folder().toString(), current.orElse(null));
    }
    String remote =
        current
            .flatMap(branch -> git.ask("config", "branch." + branch + ".remote"))
            .filter(remotes::contains)
            .orElse(remotes.contains("origin") ? "origin" : remotes.getFirst());
    String url = withoutCredentials(git.run("remote", "get-url", "--", remote));
    return new RemoteUrl(
        isPath(url) ? git.folder().resolve(url).normalize().toString() : url,
        mainBranch(git, "refs/remotes/" + remote + "/").orElse(null));
  }

  /** Keeps the user name of an SSH address, which is no secret and is needed. */
  static String withoutCredentials(String url) {
    return url.matches("(?is)(\\w+\\+)?https?://.*")
        ? url.replaceFirst("://[^/]*@", "://").replaceFirst("(?s)[?#].*", "")
        : url.replaceFirst("://([^/:@]*):[^/]*@", "://$1@");
  }

  boolean isWeb() {
    return url.matches("(?is)https?://.*");
  }

  boolean isSsh() {
    return !isWeb() && !isPath(url) && !url.startsWith("file:");
  }

  /** As git decides it: no colon ahead of the first slash. */
  private static boolean isPath(String url) {
    return !url.matches("(?s)[^/]*:.*");
  }

  private static Optional<String> mainBranch(Program git, String prefix) {
    return git.ask("symbolic-ref", "--quiet", prefix + "HEAD")
        .filter(ref -> ref.startsWith(prefix))
        .map(ref -> ref.substring(prefix.length()))
        .or(() ->
            Stream.of("main", "master")
                .filter(name -> git.succeeds("show-ref", "--verify", prefix + name))
                .findFirst());
  }
}
