package org.countersign.app.git;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.URIish;

/** The remote's end of a fetch or push. Trouble with the remote is a refusal, never IOException. */
sealed interface Origin permits KeptOrigin, LocalOrigin, NetworkOrigin {
  /**
   * Brings the chosen branch into the cache, with its whole history.
   *
   * @param whole commits whose history the cache already has
   */
  Optional<Tip> fetch(
      Repository cache, Set<ObjectId> whole, Function<Branches, Optional<Tip>> choice)
      throws IOException;

  /** Compares and swaps. An {@code expected} of zeros means that the branch must not exist. */
  PushResult push(
      Repository cache, Set<ObjectId> whole, ObjectId commit, String branch, ObjectId expected)
      throws IOException;

  static Origin of(String name, Remote remote, Surroundings surroundings) {
    Problems problems = new Problems(name, remote);
    String url = remote.url();
    try {
      if (url.chars().anyMatch(Character::isISOControl)) {
        throw problems.badUrl("has a control character");
      }
      if (url.startsWith("/")) {
        return new LocalOrigin(Path.of(url), problems, surroundings, Constants.R_HEADS);
      }
      if (url.startsWith("file:/")) {
        return new LocalOrigin(
            Path.of(URI.create(url.replace(" ", "%20"))),
            problems,
            surroundings,
            Constants.R_HEADS);
      }
      URIish uri = new URIish(url);
      if (uri.getPass() != null) {
        throw problems.badUrl(
            "holds a password, which belongs in the secret that `credential_secret` names");
      }
      String scheme = Objects.requireNonNullElse(uri.getScheme(), "ssh");
      if (uri.getHost() == null || url.matches("\\w+::.*") || !scheme.matches("https?|ssh")) {
        throw problems.badUrl("is of a kind that is not supported");
      }
      Access access =
          scheme.equals("ssh")
              ? new SshAccess(remote, uri, problems, surroundings)
              : new HttpAccess(remote, uri, problems, surroundings);
      return new NetworkOrigin(access, problems, surroundings, Constants.R_HEADS, null);
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw problems.badUrl("cannot be read");
    }
  }
}
