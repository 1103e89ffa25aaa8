package org.countersign.app.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.gateway.Uplink;
import org.countersign.runner.Folders;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.util.FS;
import org.jspecify.annotations.Nullable;

/** The server's caches of repositories. One process owns the folder, through one instance. */
public final class Clones {

  private final Path folder;
  private final Surroundings surroundings;
  private final Map<Path, Cache> caches = new ConcurrentHashMap<>();

  public Clones(Path folder) {
    this(folder, new Uplink(CompanyNetwork.NONE));
  }

  public Clones(Path folder, Uplink uplink) {
    this(folder, Surroundings.standard(uplink));
  }

  Clones(Path folder, Surroundings surroundings) {
    NoAmbientConfig.install();
    this.folder = folder.toAbsolutePath();
    this.surroundings = surroundings;
  }

  /** Asks the remote where the branch stands, or its default one. Nothing is fetched or kept. */
  public Tip look(String repositoryName, Remote remote, @Nullable String branch) {
    List<Tip> seen = new ArrayList<>();
    try (Repository nowhere =
        new InMemoryRepository.Builder()
            .setRepositoryDescription(new DfsRepositoryDescription(repositoryName))
            .setFS(FS.DETECTED)
            .build()) {
      origin(repositoryName, remote)
          .fetch(
              nowhere,
              Set.of(),
              branches -> {
                seen.add(branches.choose(repositoryName, branch));
                return Optional.empty();
              });
    } catch (IOException e) {
      throw new Problems(repositoryName, remote).unreachable(e.toString(), "Check the url.");
    }
    return seen.getFirst();
  }

  /** The caches hold every tenant's code, so not even the operator may name one. */
  private Origin origin(String repositoryName, Remote remote) {
    Origin origin = Origin.of(repositoryName, remote, surroundings);
    if (origin instanceof LocalOrigin
        && real(Path.of(remote.url().replaceFirst("^file://", ""))).startsWith(real(folder))) {
      throw new Problems(repositoryName, remote)
          .refused("not-permitted", "is one of the server's own copies", "Check the url.");
    }
    return origin;
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      return path.normalize();
    }
  }

  /** Opens the team's cache of the remote, without calling the remote. */
  public Clone open(UUID team, String repositoryName, Remote remote) {
    return open(team, repositoryName, remote, Neighbours.NONE);
  }

  /** The same, with what the team says of the addresses of its submodules. */
  public Clone open(UUID team, String repositoryName, Remote remote, Neighbours neighbours) {
    return open(team, repositoryName, remote, neighbours, Submodules.LIMIT);
  }

  Clone open(
      UUID team,
      String repositoryName,
      Remote remote,
      Neighbours neighbours,
      BoundedFetch.Limit ofSubmodules) {
    return open(team, repositoryName, remote, neighbours, ofSubmodules, false);
  }

  /** A submodule has a cache of its own, so that no pin leads to a commit of a task. */
  private Clone open(
      UUID team,
      String repositoryName,
      Remote remote,
      Neighbours neighbours,
      BoundedFetch.Limit ofSubmodules,
      boolean isSubmodule) {
    Origin origin = origin(repositoryName, remote);
    LfsRemote lfs =
        switch (origin) {
          case LocalOrigin local -> new LfsFolder(local);
          case NetworkOrigin network ->
              new LfsServer(network.access(), network.problems(), surroundings);
          case KeptOrigin _ ->
              throw new IllegalStateException("No url leads to a kept repository.");
        };
    Cache cache = cache(team, remote.url() + (isSubmodule ? " submodule" : ""));
    return new Clone(
        repositoryName,
        cache,
        isSubmodule && origin instanceof NetworkOrigin network
            ? network.upTo(ofSubmodules)
            : origin,
        new LfsStore(cache.folder(), lfs),
        new Submodules(
            remote,
            neighbours,
            inner -> open(team, "of the submodule", inner, neighbours, ofSubmodules, true)));
  }

  /** The same for a repository that the server keeps. */
  public Clone open(UUID team, String repositoryName, String url, KeptBranch branch) {
    return open(team, repositoryName, url, new KeptOrigin(branch));
  }

  /** Opens the team's cache of a mailbox's refs under {@code refs/NAMESPACE/}. */
  public Mailbox mailbox(UUID team, Remote remote, String namespace) {
    return mailbox(team, remote, namespace, Mailbox.MOST_BYTES);
  }

  Mailbox mailbox(UUID team, Remote remote, String namespace, long mostBytes) {
    if (!(origin(Mailbox.NAME, remote) instanceof NetworkOrigin origin)) {
      throw Refusal.badInput(
          "repository-url-invalid",
          "A mailbox cannot be a folder of the server.",
          "Give https://host/path, ssh://user@host/path or user@host:path.");
    }
    String refs = Constants.R_REFS + namespace + "/";
    return new Mailbox(
        open(
            team,
            Mailbox.NAME,
            remote.url() + " " + refs,
            origin.under(refs).upTo(BoundedFetch.Limit.ofMailbox(mostBytes))),
        namespace);
  }

  /** Opens the team's cache of the remote's notes, which is apart from that of its branches. */
  public Notes notes(UUID team, String repositoryName, Remote remote) {
    Origin origin =
        switch (origin(repositoryName, remote)) {
          case LocalOrigin local -> local.under(Constants.R_NOTES);
          case NetworkOrigin network -> network.under(Constants.R_NOTES);
          case KeptOrigin _ ->
              throw new IllegalStateException("No url leads to a kept repository.");
        };
    return new Notes(open(team, repositoryName, remote.url() + " " + Constants.R_NOTES, origin));
  }

  /** Drops the clones of a team that will not work again. */
  public void forget(UUID team) {
    Path place = folder.resolve(team.toString());
    caches.keySet().removeIf(cached -> cached.startsWith(place));
    Folders.delete(place);
  }

  private Clone open(UUID team, String repositoryName, String url, Origin origin) {
    return new Clone(repositoryName, cache(team, url), origin, null, null);
  }

  private Cache cache(UUID team, String url) {
    Path place = folder.resolve(team.toString()).resolve(Sha256.hex(url) + ".git");
    return caches.computeIfAbsent(place, Cache::new);
  }
}
