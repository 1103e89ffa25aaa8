package org.countersign.app.git;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.zip.ZipException;
import org.countersign.core.Refusal;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.PackMismatchException;
import org.eclipse.jgit.internal.storage.file.ObjectDirectory;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A bare repository that holds objects and no refs, so that no lock file can be left in the way.
 * The file {@code tips} names the fetched commits whose history is whole. No object is pruned.
 */
final class Cache {
  static final int MOST_PACKS = 64;
  private static final String CONFIG = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n";

  private final Path folder;
  private final Object fetchLock = new Object();
  private final Map<String, ObjectId> tips = new HashMap<>();
  private final Set<String> everFetched = ConcurrentHashMap.newKeySet();
  private @Nullable Repository open;
  private int users;

  Cache(Path folder) {
    this.folder = folder;
  }

  Path folder() {
    return folder;
  }

  static ObjectDirectory objects(Repository repository) {
    return (ObjectDirectory) repository.getObjectDatabase();
  }

  static boolean isCorruption(IOException failure) {
    return failure instanceof CorruptObjectException
        || failure instanceof PackMismatchException
        || failure instanceof ZipException;
  }

  synchronized void acquire() throws IOException {
    if (users == 0) {
      try {
        sweep();
        if (Packs.combine(repository(), MOST_PACKS)) {
          close();
        }
      } catch (IOException | IllegalArgumentException e) {
        // Whatever keeps a cache from opening, an empty one will do.
        erase();
        repository();
      }
    }
    users++;
  }

  synchronized void release() {
    if (--users == 0) {
      close();
    }
  }

  synchronized Repository repository() throws IOException {
    if (open != null && isCurrent(open)) {
      return open;
    }
    close();
    Files.createDirectories(folder.resolve("objects/pack"));
    Files.createDirectories(folder.resolve("refs"));
    Files.writeString(folder.resolve("config"), CONFIG);
    Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/none\n");
    Repository repository =
        new FileRepositoryBuilder().setGitDir(folder.toFile()).setBare().build();
    open = repository;
    readTips();
    return repository;
  }

  /** False once the cache was discarded or deleted under its user. */
  synchronized boolean isCurrent(Repository used) {
    return used.equals(open) && Files.isDirectory(folder.resolve("objects/pack"));
  }

  /** Throws a damaged cache away, unless another thread already has. */
  synchronized void discard(Repository damaged) throws IOException {
    if (damaged.equals(open)) {
      erase();
    }
  }

  synchronized Set<ObjectId> tips() {
    return Set.copyOf(tips.values());
  }

  Optional<Tip> fetch(Origin origin, Function<Branches, Optional<Tip>> choice) throws IOException {
    synchronized (fetchLock) {
      Repository repository = repository();
      try {
        return fetchInto(repository, origin, choice);
      } catch (IOException e) {
        if (isCorruption(e) || e instanceof MissingObjectException) {
          discard(repository);
        } else if (isCurrent(repository)) {
          throw e;
        }
      } catch (Refusal e) {
        if (isCurrent(repository)) {
          throw e;
        }
      }
      return fetchInto(repository(), origin, choice);
    }
  }

  /** Fetches again the branches that were in use, or the default one if none is known. */
  void refill(Origin origin) throws IOException {
    if (everFetched.isEmpty()) {
      fetch(origin, Branches::byDefault);
    }
    for (String branch : List.copyOf(everFetched)) {
      fetch(origin, branches -> branches.find(branch));
    }
  }

  private Optional<Tip> fetchInto(
      Repository repository, Origin origin, Function<Branches, Optional<Tip>> choice)
      throws IOException {
    Set<ObjectId> whole = tips();
    try (RevWalk walk = new RevWalk(repository)) {
      for (ObjectId known : whole) {
        walk.parseHeaders(walk.parseCommit(known).getTree());
      }
    }
    Optional<Tip> tip = origin.fetch(repository, whole, choice);
    if (tip.isPresent()) {
      record(repository, tip.get());
    }
    return tip;
  }

  private synchronized void record(Repository repository, Tip tip) throws IOException {
    if (!isCurrent(repository)) {
      throw new NoSuchFileException(folder.toString());
    }
    everFetched.add(tip.branch());
    ObjectId id = Trees.id(tip.commit());
    if (!id.equals(tips.put(tip.branch(), id))) {
      List<String> lines =
          tips.entrySet().stream().map(e -> e.getValue().name() + " " + e.getKey()).toList();
      Path draft = Files.write(folder.resolve("tips.new"), lines);
      Files.move(draft, folder.resolve("tips"), ATOMIC_MOVE);
    }
  }

  private void readTips() throws IOException {
    tips.clear();
    Path file = folder.resolve("tips");
    if (Files.exists(file)) {
      for (String line : Files.readAllLines(file)) {
        String[] fields = line.split(" ", 2);
        if (fields.length != 2 || !ObjectId.isId(fields[0])) {
          throw new CorruptObjectException(file + " is damaged");
        }
        tips.put(fields[1], ObjectId.fromString(fields[0]));
        everFetched.add(fields[1]);
      }
    }
  }

  /** Removes what a killed process left half written, and all else that does not belong. */
  private void sweep() throws IOException {
    keepOnly(folder, name -> Set.of("objects", "lfs", "tips", "shallow").contains(name));
    keepOnly(folder.resolve("objects"), name -> name.length() == 2 || name.equals("pack"));
    Path packs = folder.resolve("objects/pack");
    keepOnly(
        packs,
        name -> {
          String stem = name.replaceFirst("\\.(pack|idx)$", "");
          return Files.exists(packs.resolve(stem + ".pack"))
              && Files.exists(packs.resolve(stem + ".idx"));
        });
  }

  private static void keepOnly(Path folder, Predicate<String> belongs) throws IOException {
    if (Files.isDirectory(folder)) {
      for (Path child : Disk.list(folder)) {
        if (!belongs.test(Disk.name(child))) {
          Disk.delete(child);
        }
      }
    }
  }

  private void erase() throws IOException {
    close();
    tips.clear();
    // First, so that a crash leaves no claim to objects that are gone.
    Disk.delete(folder.resolve("tips"));
    Disk.delete(folder);
  }

  private void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
