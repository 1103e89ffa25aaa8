package org.countersign.app.git;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;

/**
 * Opens the submodules of one repository. Their addresses are the repository's content, and so
 * data: each gets no more than the team could have given it.
 */
final class Submodules implements AutoCloseable {
  static final String TOO_LARGE = "submodule-too-large";

  /** Whoever runs a submodule's host decides what a fetch brings, whatever the pin. */
  static final BoundedFetch.Limit LIMIT =
      new BoundedFetch.Limit(
          1L << 30,
          100 << 20,
          () ->
              Refusal.tooLarge(
                  TOO_LARGE,
                  "Its history is larger than the server fetches for a submodule.",
                  "Use a smaller repository, or a copy in a folder of the server."));

  private final Remote own;
  private final Neighbours neighbours;
  private final Function<Remote, Clone> opener;
  private final Map<String, Clone> opened = new HashMap<>();

  /** By url and commit. A run's notes and its files so agree. */
  private final Map<String, Refusal> refused = new HashMap<>();

  Submodules(Remote own, Neighbours neighbours, Function<Remote, Clone> opener) {
    this.own = own;
    this.neighbours = neighbours;
    this.opener = opener;
  }

  /** The urls in a tree's .gitmodules, by raw path. */
  static Map<String, String> urls(Trees trees, ObjectId tree) throws IOException {
    Config config = trees.config(tree, ".gitmodules");
    Map<String, String> urls = new HashMap<>();
    for (String name : config.getSubsections("submodule")) {
      String path = config.getString("submodule", name, "path");
      String url = config.getString("submodule", name, "url");
      if (path != null && url != null) {
        urls.put(Names.raw(path.replaceAll("^\\./|/+$", "")), url);
      }
    }
    return urls;
  }

  /** A clone that has the commit, and stays open for as long as this does. */
  synchronized Clone open(String url, CommitId pinned) {
    Refusal earlier = refused.get(pinned + url);
    if (earlier != null) {
      throw earlier;
    }
    try {
      Clone clone = opened.computeIfAbsent(url, _ -> opener.apply(remoteOf(url)));
      clone.fetchPinned(pinned);
      return clone;
    } catch (Refusal refusal) {
      refused.put(pinned + url, refusal);
      throw refusal;
    }
  }

  private Remote remoteOf(String url) {
    Optional<Address> here = Address.of(own.url());
    Address address =
        here.map(from -> from.resolve(url))
            .orElseGet(() -> Address.of(url))
            .orElseThrow(
                () -> unusable("Its url holds a password, or is of a kind that is not supported."));
    Optional<Remote> named = neighbours.named(address);
    if (named.isPresent()) {
      return named.get();
    }
    if (address.isFolder()) {
      if (here.filter(Address::isFolder).isEmpty()) {
        throw unusable("Its url is a folder of the server, and that of its repository is not.");
      }
      neighbours.requirePermit(address.path());
    } else if (here.filter(address::isSameForge).isPresent()) {
      // Only the path is the submodule's, so the credential goes where it always does.
      return new Remote(
          here.get().withPathOf(address).url(),
          own.credential(),
          own.hostKey(),
          own.permitted(),
          own.token());
    }
    return new Remote(address.url(), null, null, own.permitted());
  }

  private static Refusal unusable(String why) {
    return Refusal.refused("submodule-unusable", why, "Correct the url in .gitmodules.");
  }

  @Override
  public synchronized void close() {
    opened.values().forEach(Clone::close);
  }
}
