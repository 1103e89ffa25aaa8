package org.countersign.app.git;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.zip.ZipException;
import org.countersign.core.Refusal;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.PackMismatchException;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;

/**
 * A remote on the server's own disk. It is read and written directly, so no program runs.
 *
 * @param prefix under which refs count as its branches
 */
record LocalOrigin(Path path, Problems problems, Surroundings surroundings, String prefix)
    implements Origin {
  @Override
  public Optional<Tip> fetch(
      Repository cache, Set<ObjectId> whole, Function<Branches, Optional<Tip>> choice)
      throws IOException {
    try (LocalRepository remote = open()) {
      Branches branches;
      Set<ObjectId> shallow;
      try {
        branches = remote.branches(prefix);
        shallow = remote.repository().getObjectDatabase().getShallowCommits();
      } catch (IOException e) {
        throw unreadable(e);
      }
      Optional<Tip> tip = choice.apply(branches);
      if (tip.isPresent() && !whole.contains(Trees.id(tip.get().commit()))) {
        // Once a shallow clone is deepened, having a commit no longer means having its ancestors.
        boolean sameDepth = shallow.equals(cache.getObjectDatabase().getShallowCommits());
        try (ObjectReader reader = remote.repository().newObjectReader();
            PackWriter pack =
                Packs.between(reader, sameDepth ? whole : Set.of(), Trees.id(tip.get().commit()))) {
          Packs.copy(pack, cache);
        } catch (MissingObjectException
            | CorruptObjectException
            | PackMismatchException
            | ZipException e) {
          throw problems.incomplete();
        }
        if (!sameDepth) {
          recordShallow(cache, shallow);
        }
      }
      return tip;
    }
  }

  private static void recordShallow(Repository cache, Set<ObjectId> shallow) throws IOException {
    Path folder = cache.getDirectory().toPath();
    Path draft =
        Files.write(folder.resolve("shallow.new"), shallow.stream().map(ObjectId::name).toList());
    Files.move(draft, folder.resolve("shallow"), ATOMIC_MOVE);
  }

  @Override
  public PushResult push(
      Repository cache, Set<ObjectId> whole, ObjectId commit, String branch, ObjectId expected)
      throws IOException {
    try (LocalRepository remote = open();
        Trees trees = new Trees(cache)) {
      OwnedFiles files = new OwnedFiles(surroundings.afterWrite());
      return new LocalPush(remote, trees, files, commit, prefix, branch).run(whole, expected);
    } catch (Obstacle e) {
      return new PushResult.Rejected(
          prefix.equals(Constants.R_HEADS)
              ? "Branch %s of repository %s was not moved: %s"
                  .formatted(branch, problems.name(), e.getMessage())
              : "The ref %s of repository %s was not moved: %s"
                  .formatted(prefix + branch, problems.name(), e.getMessage()));
    } catch (AccessDeniedException e) {
      return new PushResult.Rejected(
          "The server's user may not write %s. Give it write access to repository %s, then retry."
              .formatted(e.getFile(), problems.name()));
    } catch (FileSystemException e) {
      throw problems.unreachable(e.toString(), "Check the folder and its disk, then retry.");
    }
  }

  LocalOrigin under(String other) {
    return new LocalOrigin(path, problems, surroundings, other);
  }

  LocalRepository open() {
    LocalRepository remote;
    try {
      remote = LocalRepository.open(path);
    } catch (IOException | IllegalArgumentException e) {
      throw unreadable(e);
    }
    if ("sha256".equalsIgnoreCase(remote.config().getString("extensions", null, "objectformat"))) {
      remote.close();
      throw problems.sha256();
    }
    return remote;
  }

  private Refusal unreadable(Exception cause) {
    if (cause instanceof AccessDeniedException) {
      return problems.denied(
          "the server's user may not read it", "Give that user access to the folder.");
    }
    return problems.unreachable(
        cause instanceof NoSuchFileException ? "there is no git repository" : cause.toString(),
        "Give the path of a bare repository, or of a working copy's top folder.");
  }
}
