package org.countersign.app.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TooLargeObjectInPackException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.BasePackFetchConnection;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * A remote behind HTTPS or SSH.
 *
 * @param prefix under which refs count as its branches
 * @param limit of a fetch, or null for none
 */
record NetworkOrigin(
    Access access,
    Problems problems,
    Surroundings surroundings,
    String prefix,
    BoundedFetch.@Nullable Limit limit)
    implements Origin {
  private static final Pattern SHA_256 =
      Pattern.compile("server sha256|\\b[0-9a-f]{64} (HEAD|refs/|capabilities)");
  private static final Pattern SHALLOW = Pattern.compile("\\bshallow( [0-9a-f]{40}|-info)");
  private static final Pattern DENIED =
      Pattern.compile("(?i)permission( to \\S+)? denied|access denied|read.only|not allowed to");

  private interface Exchange<T> {
    T over(Transport transport) throws IOException;
  }

  @Override
  public Optional<Tip> fetch(
      Repository cache, Set<ObjectId> whole, Function<Branches, Optional<Tip>> choice)
      throws IOException {
    Exchange<Optional<Tip>> fetching =
        transport -> {
          try (FetchConnection connection = transport.openFetch(refs(), Constants.HEAD)) {
            if (limit != null && !(connection instanceof BasePackFetchConnection)) {
              // Git's dumb protocol copies files, past every limit.
              throw problems.badUrl("is of a kind that is not supported");
            }
            Optional<Tip> chosen = choice.apply(branches(connection));
            if (chosen.isPresent() && !whole.contains(Trees.id(chosen.get().commit()))) {
              // By its id, since a submodule's commit need be no branch's tip.
              Ref wanted =
                  new ObjectIdRef.Unpeeled(
                      Ref.Storage.NETWORK,
                      prefix + chosen.get().branch(),
                      Trees.id(chosen.get().commit()));
              connection.fetch(NullProgressMonitor.INSTANCE, List.of(wanted), whole);
            }
            return chosen;
          }
        };
    Optional<Tip> tip;
    if (limit != null) {
      try (Repository bounded = new BoundedFetch(cache, limit)) {
        tip = connect(bounded, fetching);
      }
    } else {
      tip = connect(cache, fetching);
    }
    // JGit can fetch from a shallow remote but not push to it, which is better said now.
    if (!cache.getObjectDatabase().getShallowCommits().isEmpty()) {
      cache.getObjectDatabase().setShallowCommits(Set.of());
      throw problems.incomplete();
    }
    if (tip.isPresent() && !Packs.isComplete(cache, Trees.id(tip.get().commit()), whole)) {
      throw problems.incomplete();
    }
    return tip;
  }

  @Override
  public PushResult push(
      Repository cache, Set<ObjectId> whole, ObjectId commit, String branch, ObjectId expected)
      throws IOException {
    // Forced, with a lease: the expected commit is the only condition.
    RemoteRefUpdate update =
        new RemoteRefUpdate(cache, commit.name(), commit, prefix + branch, true, null, expected);
    String said;
    try {
      said =
          connect(
              cache,
              transport ->
                  transport.push(NullProgressMonitor.INSTANCE, List.of(update)).getMessages());
    } catch (Refusal e) {
      if (e.kind() == Refusal.Kind.UNAVAILABLE) {
        throw e;
      }
      return new PushResult.Rejected(e.getMessage());
    }
    return switch (update.getStatus()) {
      case OK, UP_TO_DATE -> new PushResult.Pushed();
      case REJECTED_REMOTE_CHANGED -> new PushResult.Moved();
      case NOT_ATTEMPTED, AWAITING_REPORT ->
          throw problems.unreachable("it did not answer the push", "Retry.");
      default -> {
        // Losing a race after the greeting is reported like any other rejection.
        ObjectId now = tipOf(cache, branch);
        if (!now.equals(expected)) {
          yield now.equals(commit) ? new PushResult.Pushed() : new PushResult.Moved();
        }
        String words =
            problems.scrub(
                Objects.requireNonNullElse(update.getMessage(), "no reason given") + ". " + said);
        if (prefix.equals(Constants.R_NOTES)) {
          yield new PushResult.Rejected(
              "Repository %s rejected the push to %s: %s."
                  .formatted(problems.name(), prefix + branch, words));
        }
        yield new PushResult.Rejected(
            "Repository %s rejected the push to %s: %s. If the branch is protected, set `deliver: branch` in the team file."
                .formatted(problems.name(), branch, words));
      }
    };
  }

  private ObjectId tipOf(Repository cache, String branch) throws IOException {
    return connect(
        cache,
        transport -> {
          try (FetchConnection connection = transport.openFetch(refs())) {
            return branches(connection).tips().getOrDefault(branch, ObjectId.zeroId());
          }
        });
  }

  NetworkOrigin under(String other) {
    return new NetworkOrigin(access, problems, surroundings, other, limit);
  }

  NetworkOrigin upTo(BoundedFetch.Limit most) {
    return new NetworkOrigin(access, problems, surroundings, prefix, most);
  }

  private List<RefSpec> refs() {
    return List.of(new RefSpec(prefix + "*:" + prefix + "*"));
  }

  private Branches branches(FetchConnection connection) {
    return Branches.under(prefix, connection.getRefs(), connection.getRef(Constants.HEAD));
  }

  private <T> T connect(Repository cache, Exchange<T> exchange) throws IOException {
    try (Access.Session session = access.open(cache)) {
      session.transport().setTimeout((int) surroundings.timeout().toSeconds());
      session.transport().setTagOpt(TagOpt.NO_TAGS);
      try {
        return exchange.over(session.transport());
      } catch (IOException e) {
        throw explain(session, e);
      }
    }
  }

  /** The cause is not attached: it can quote the remote, which can quote the credential. */
  private Refusal explain(Access.Session session, IOException failure)
      throws MissingObjectException {
    List<String> messages = new ArrayList<>();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Refusal refusal) {
        return refusal;
      }
      if (cause instanceof TooLargeObjectInPackException && limit != null) {
        return limit.tooLarge().get();
      }
      if (cause instanceof MissingObjectException inCache) {
        throw inCache;
      }
      String message = cause.getMessage();
      if (message != null && messages.stream().noneMatch(outer -> outer.contains(message))) {
        messages.add(message);
      }
    }
    String said = String.join(": ", messages);
    if (SHA_256.matcher(said).find()) {
      return problems.sha256();
    }
    if (SHALLOW.matcher(said).find()) {
      return problems.incomplete();
    }
    return session
        .explain(failure, said)
        .orElseGet(() ->
            access instanceof SshAccess
                    && failure instanceof NoRemoteRepositoryException
                    && DENIED.matcher(said).find()
                ? problems.denied(said, "Give the key read and write access to the repository.")
                : problems.unreachable(
                    said,
                    "Check the url, the network, and that the credential may see the repository."));
  }
}
