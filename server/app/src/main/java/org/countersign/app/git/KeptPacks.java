package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.countersign.core.CommitId;
import org.countersign.core.file.FileLimits;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.PackParser;

/** Checks the versions of a kept repository that come from elsewhere, before any is stored. */
public final class KeptPacks {
  private KeptPacks() {}

  /**
   * Whether each pack is well formed, and takes the branch forward to its commit with nothing
   * missing.
   *
   * @param packs by commit, oldest first
   * @param scratch a folder that is not there yet
   */
  public static boolean areWhole(Map<CommitId, Path> packs, Path scratch) throws IOException {
    try (Repository repository =
        new FileRepositoryBuilder().setGitDir(scratch.toFile()).setBare().build()) {
      repository.create(true);
      KeptOrigin.begin(repository);
      ObjectId before = Trees.id(KeptBranch.START);
      for (Map.Entry<CommitId, Path> version : packs.entrySet()) {
        ObjectId commit = Trees.id(version.getKey());
        try (InputStream pack = Files.newInputStream(version.getValue())) {
          if (claimsTooMany(version.getValue()) || !advances(repository, before, commit, pack)) {
            return false;
          }
        }
        before = commit;
      }
      return true;
    }
  }

  /** The parser makes room for as many objects as the header claims. */
  private static boolean claimsTooMany(Path pack) throws IOException {
    try (InputStream in = Files.newInputStream(pack)) {
      byte[] header = in.readNBytes(12);
      return header.length < 12
          || Integer.toUnsignedLong(ByteBuffer.wrap(header).getInt(8)) > BoundedFetch.MOST_OBJECTS;
    }
  }

  private static boolean advances(
      Repository repository, ObjectId before, ObjectId commit, InputStream pack) {
    try (ObjectInserter inserter = repository.newObjectInserter();
        RevWalk walk = new RevWalk(repository)) {
      PackParser parser = inserter.newPackParser(pack);
      parser.setObjectChecking(true);
      parser.setMaxObjectSizeLimit(FileLimits.REPOSITORY_BYTES);
      parser.parse(NullProgressMonitor.INSTANCE);
      inserter.flush();
      return !commit.equals(before)
          && Packs.isComplete(repository, commit, Set.of(before))
          && walk.isMergedInto(walk.parseCommit(before), walk.parseCommit(commit));
    } catch (IOException damaged) {
      return false;
    }
  }
}
