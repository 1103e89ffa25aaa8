package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;

/**
 * The layout of a repository on this machine.
 *
 * @param named the folder that the team file names
 * @param git the git folder of that work tree
 * @param common the git folder that all work trees share
 */
record LocalRepository(Path named, Path git, Path common, Repository repository)
    implements AutoCloseable {
  static LocalRepository open(Path path) throws IOException {
    Path named = path.toRealPath();
    Path git = named.resolve(".git");
    if (Disk.stat(git) == null) {
      git = named;
    } else if (Files.isRegularFile(git)) {
      git = named.resolve(line(git).replaceFirst("^gitdir: ", "")).toRealPath();
    }
    Path common = git.resolve(line(git.resolve("commondir"))).toRealPath();
    if (Disk.stat(common.resolve("HEAD")) == null || Disk.stat(common.resolve("objects")) == null) {
      throw new NoSuchFileException(path.toString());
    }
    Repository repository =
        new FileRepositoryBuilder().setGitDir(common.toFile()).setBare().build();
    return new LocalRepository(named, git, common, repository);
  }

  /** The text of one of git's one-line files; empty if there is none. */
  static String line(Path file) throws IOException {
    return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8).strip() : "";
  }

  Config config() {
    return repository.getConfig();
  }

  Branches branches(String prefix) throws IOException {
    Branches all =
        Branches.under(
            prefix,
            repository.getRefDatabase().getRefsByPrefix(prefix),
            repository.exactRef(Constants.HEAD));
    return git.equals(common)
        ? all
        : new Branches(all.tips(), line(git.resolve("HEAD")).replaceFirst("^ref: refs/heads/", ""));
  }

  /** The git folder of each work tree. */
  List<Path> gitFolders() throws IOException {
    List<Path> folders = new ArrayList<>();
    if (!config().getBoolean("core", "bare", !common.endsWith(".git"))) {
      folders.add(common);
    }
    if (Files.isDirectory(common.resolve("worktrees"))) {
      folders.addAll(Disk.list(common.resolve("worktrees")));
    }
    return folders;
  }

  /** The top folder of the work tree that has this git folder, if it can be found. */
  Optional<Path> workTree(Path gitFolder) throws IOException {
    String configured = config().getString("core", null, "worktree");
    Path top;
    if (gitFolder.equals(git) && !named.equals(git)) {
      top = named;
    } else if (!gitFolder.equals(common)) {
      String link = line(gitFolder.resolve("gitdir"));
      top = link.isEmpty() ? null : gitFolder.resolve(link).getParent();
    } else if (configured != null) {
      top = common.resolve(configured);
    } else {
      top = common.endsWith(".git") ? common.getParent() : null;
    }
    return Optional.ofNullable(top).filter(Files::isDirectory);
  }

  @Override
  public void close() {
    repository.close();
  }
}
