package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.GpgSignature;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;

/** Builds signed commits. */
final class Commits {
  private Commits() {}

  static CommitId write(
      Repository repository,
      Tree tree,
      List<CommitId> parents,
      Authorship by,
      String message,
      Function<byte[], String> signer)
      throws IOException {
    try (RevWalk walk = new RevWalk(repository);
        ObjectInserter inserter = repository.newObjectInserter()) {
      CommitBuilder commit = new CommitBuilder();
      for (CommitId parent : parents) {
        commit.addParentId(walk.parseCommit(Trees.id(parent)));
      }
      commit.setTreeId(stillCached(walk.getObjectReader(), tree));
      commit.setAuthor(person(by.authorName(), by.authorEmail(), by.time()));
      commit.setCommitter(person(by.committerName(), by.committerEmail(), by.time()));
      commit.setMessage(message.replace("\0", "").stripTrailing() + "\n");
      commit.setGpgSignature(
          new GpgSignature(signer.apply(commit.build()).strip().getBytes(UTF_8)));
      ObjectId id = inserter.insert(commit);
      inserter.flush();
      return new CommitId(id.name());
    }
  }

  /** A collected tree is on no remote, so nothing brings it back once the cache is lost. */
  static ObjectId stillCached(ObjectReader reader, Tree tree) throws IOException {
    ObjectId id = ObjectId.fromString(tree.id());
    if (!reader.has(id)) {
      throw Refusal.unavailable(
          "commit-missing",
          "The server's copy of the repository was lost before the result was committed.",
          "Retry the task.");
    }
    return id;
  }

  private static PersonIdent person(String name, String email, Instant time) {
    return new PersonIdent(oneField(name), oneField(email), time, ZoneOffset.UTC);
  }

  private static String oneField(String text) {
    return text.replaceAll("[\\p{Cntrl}<>]", "");
  }
}
