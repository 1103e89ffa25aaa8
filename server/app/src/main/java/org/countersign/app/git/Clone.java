package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.danger.Touch;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.task.Diff;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * One use of a repository's cache. Several may be open on one cache, in any threads.
 *
 * <p>A cache can be lost at any time. What the remote has is then fetched again unasked; a commit
 * that is on no remote gives the refusal {@code commit-missing} until its pack is read back.
 */
public final class Clone implements AutoCloseable {
  private final String name;
  private final Cache cache;
  private final Origin origin;
  private final @Nullable LfsStore lfs;
  private final @Nullable Submodules submodules;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** By the sight of the real commits, whether it hides something of them. */
  private final Map<Sight, Boolean> hiding = new ConcurrentHashMap<>();

  /** Only a team's repository with a remote has LFS storage and submodules. */
  Clone(
      String name,
      Cache cache,
      Origin origin,
      @Nullable LfsStore lfs,
      @Nullable Submodules submodules) {
    this.lfs = lfs;
    this.submodules = submodules;
    this.name = name;
    this.cache = cache;
    this.origin = origin;
    try {
      cache.acquire();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Fetches the branch, or the remote's default one. */
  public Tip fetch(@Nullable String branch) {
    if (branch != null) {
      Branches.requireValid(branch);
    }
    return fetching(branches -> Optional.of(branches.choose(name, branch))).orElseThrow();
  }

  /** Fetches the branch if the remote has it. */
  public Optional<CommitId> fetchIfPresent(String branch) {
    Branches.requireValid(branch);
    return fetching(branches -> branches.find(branch)).map(Tip::commit);
  }

  /**
   * Brings a submodule's commit into the cache. Not every remote lets one be asked for by its id.
   */
  void fetchPinned(CommitId pinned) {
    if (!has(pinned)) {
      fetching(Branches::byDefault);
    }
    if (!has(pinned)) {
      try {
        fetching(_ -> Optional.of(new Tip("the pinned commit", pinned)));
      } catch (Refusal refusal) {
        if (refusal.code().equals(Submodules.TOO_LARGE)) {
          throw refusal;
        }
        throw Refusal.refused(
            "commit-missing",
            "Its remote did not supply the pinned commit %s.".formatted(pinned),
            "Push that commit to the submodule's repository.");
      }
    }
  }

  Clone submodule(String url, CommitId pinned) {
    if (submodules == null) {
      throw Refusal.refused(
          "submodule-unusable",
          "A repository that the server keeps has no submodules.",
          "Add their files to it.");
    }
    return submodules.open(url, pinned);
  }

  Contents contents(Trees trees) {
    return new Contents(trees, lfs);
  }

  /** Empties the cache. */
  void discard() {
    try {
      cache.discard(cache.repository());
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Whether the cache holds the commit with its files and history. */
  public boolean has(CommitId commit) {
    try {
      return Packs.isComplete(cache.repository(), Trees.id(commit), cache.tips());
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /**
   * A file's bytes, following links only within the tree. Empty if no file is there; refused with
   * {@code file-too-large} past maxBytes.
   */
  public Optional<byte[]> read(CommitId commit, String path, int maxBytes) {
    return withTrees(
        List.of(commit),
        trees -> {
          Entry file = new Links(trees, trees.of(commit)).follow(Names.raw(path));
          if (file == null || !file.isFile()) {
            return Optional.empty();
          }
          long size = contents(trees).size(file);
          if (size > maxBytes) {
            throw Refusal.tooLarge(
                "file-too-large",
                "%s in repository %s has %d bytes, and the limit is %d."
                    .formatted(path, name, size, maxBytes),
                "Shorten the file.");
          }
          return Optional.of(contents(trees).bytes(file));
        });
  }

  /** The object id of every file, link and submodule, by path. */
  public SortedMap<String, String> files(CommitId commit) {
    return withTrees(
        List.of(commit),
        trees -> {
          SortedMap<String, String> files = new TreeMap<>();
          for (Trees.Leaf leaf : trees.leaves(trees.of(commit))) {
            files.put(Names.shown(leaf.path()), leaf.entry().id().name());
          }
          return files;
        });
  }

  /** Like {@link #files}, for all that a checkout of the sight holds, in its submodules too. */
  public NavigableMap<String, String> filesIn(Sight sight) {
    NavigableMap<String, String> files = new TreeMap<>();
    new Filling(this, sight)
        .allLeaves()
        .forEach(leaf -> files.put(Names.shown(leaf.path()), leaf.entry().id().name()));
    return files;
  }

  /** Sentences for the start of a run: what a workspace of this commit lacks. */
  public List<String> notes(CommitId commit) {
    return notes(Sight.whole(commit, commit));
  }

  public List<String> notes(Sight sight) {
    return new Filling(this, sight).notes();
  }

  /** Writes the commit's files, byte for byte. Whatever stands at one of its paths is replaced. */
  public void export(CommitId commit, Path folder) {
    export(Sight.whole(commit, commit), folder);
  }

  public void export(Sight sight, Path folder) {
    new Filling(this, sight).write(folder);
  }

  /** Exports, and adds a self-contained .git whose history begins at the branch {@code base}. */
  public void checkout(CommitId commit, CommitId base, Path folder) {
    checkout(Sight.whole(commit, base), folder);
  }

  /**
   * Reads a workspace back as data. No process may still be writing to it.
   *
   * @param checkedOut the commit that the workspace was made from
   * @param base the commit whose ignore rules count
   * @param skip paths at and under which untracked files are left out
   */
  public Tree collect(
      Path folder, CommitId checkedOut, CommitId base, Set<String> skip, long maxBytes) {
    return collect(folder, checkedOut, base, skip, maxBytes, SecretMask.NONE, base);
  }

  /** Also refuses, with {@code secret-in-result}, a tree that adds a secret to shownBase. */
  public Tree collect(
      Path folder,
      CommitId checkedOut,
      CommitId base,
      Set<String> skip,
      long maxBytes,
      SecretMask secrets,
      CommitId shownBase) {
    return mending(
        List.of(checkedOut, base, shownBase),
        repository -> {
          // One pack: quick for many files, and a refused result leaves nothing behind.
          try (Trees trees = new Trees(repository);
              ObjectInserter inserter = Cache.objects(repository).newPackInserter()) {
            Tree tree =
                new Collector(trees, inserter, skip, maxBytes)
                    .collect(folder, trees.of(checkedOut), trees.of(base));
            try (Trees collected = new Trees(inserter.newReader())) {
              new SecretScreen(contents(collected), secrets)
                  .requireNoneAdded(trees.of(shownBase), ObjectId.fromString(tree.id()));
            }
            inserter.flush();
            return tree;
          }
        });
  }

  /**
   * A stand-in for the commit that holds only the allowed paths, and no message, author or history.
   * Its only parent is the base's stand-in, which has none. It lives in the cache alone, and the
   * same arguments make it again with the same id.
   *
   * <p>Check out stand-ins only. Give {@link #collect} the real base, whose ignore rules a stand-in
   * may lack, so that build output does not count against the limits.
   */
  public CommitId narrow(CommitId commit, CommitId base, PathRules paths) {
    return inserting(
        List.of(commit, base),
        (trees, inserter) -> new Narrower(trees, inserter, paths::allows).standIn(commit, base));
  }

  /**
   * Puts a tree that was collected from a stand-in back into the real base. The paths are those
   * that the stand-in was made with. All else stays as in the base, and what is left out is noted.
   */
  public Tree widen(Tree narrowed, CommitId base, PathRules paths) {
    return widen(narrowed, new Sight(base, base, base, base, PathView.WHOLE, paths));
  }

  /**
   * What a sandbox with this view gets. Outside a grant, the commits keep their ids unless the
   * history that a checkout holds has a path that the view does not show.
   */
  public Sight sight(CommitId commit, CommitId base, PathView paths, @Nullable PathRules granted) {
    Sight real = new Sight(commit, base, commit, base, paths, granted);
    if (granted == null && paths.showsAllOf(PathView.WHOLE)) {
      return real;
    }
    return inserting(
        List.of(commit, base),
        (trees, inserter) -> {
          Narrower narrower = new Narrower(trees, inserter, real::shows);
          Boolean known = hiding.get(real);
          boolean hides =
              known != null ? known : granted != null || narrower.hidesAnyOf(commit, base);
          hiding.put(real, hides);
          return hides
              ? new Sight(
                  narrower.standIn(commit, base),
                  narrower.standIn(base, base),
                  commit,
                  base,
                  paths,
                  granted)
              : real;
        });
  }

  /** Checks out what the sight shows. Git there takes the real ids for their stand-ins. */
  public void checkout(Sight sight, Path folder) {
    Filling filling = new Filling(this, sight);
    filling.write(folder);
    withTrees(
        List.of(sight.commit(), sight.base()),
        trees -> {
          Checkout.write(contents(trees), filling.leaves(), sight.commit(), sight.base(), folder);
          if (sight.standsIn()) {
            Checkout.alias(sight, folder);
          }
          return folder;
        });
  }

  /** Adds earlier commits to the sight's checkout, and returns how many. Stand-ins have none. */
  public int addHistory(Sight sight, Path folder) {
    return sight.standsIn() || sight.granted() != null
        ? 0
        : withTrees(List.of(sight.base()), trees -> History.add(trees, sight, folder));
  }

  /**
   * Makes a whole tree of one that was collected from the sight's checkout. What the sight does not
   * let change stays as it was, and what is left out is noted. New content of LFS files becomes
   * pointers.
   */
  public Tree widen(Tree collected, Sight sight) {
    List<CommitId> needed = List.of(sight.realCommit(), sight.realBase());
    Tree whole =
        inserting(
            needed, (trees, inserter) -> new Widener(trees, inserter, sight).widen(collected));
    LfsStore store = lfs;
    return store == null
        ? whole
        : inserting(
            needed,
            (trees, inserter) -> new LfsCleaner(trees, inserter, store, sight).clean(whole));
  }

  /** Masks the lines and values of the files whose reading the sight denies. */
  public SecretMask denied(Sight sight) {
    return sight.standsIn()
        ? withTrees(List.of(sight.realCommit()), trees -> DeniedTexts.of(contents(trees), sight))
        : SecretMask.NONE;
  }

  public boolean sameTree(Tree tree, CommitId commit) {
    return withTrees(List.of(commit), trees -> trees.of(commit).name().equals(tree.id()));
  }

  /** Makes a commit. The signer gets the unsigned commit and returns an armoured SSHSIG. */
  public CommitId commit(
      Tree tree,
      List<CommitId> parents,
      Authorship by,
      String message,
      Function<byte[], String> signer) {
    return mending(
        parents, repository -> Commits.write(repository, tree, parents, by, message, signer));
  }

  /** Every path that differs, in the order of its bytes. */
  public List<Change> changes(CommitId base, CommitId head) {
    return withTrees(
        List.of(base, head),
        trees ->
            trees.differences(trees.of(base), trees.of(head)).stream()
                .map(Trees.Difference::change)
                .toList());
  }

  /** Like {@link #changes}, with renames paired, and with what reads otherwise through a link. */
  public List<Touch> touches(CommitId base, CommitId head) {
    return withTrees(
        List.of(base, head), trees -> Touches.between(trees, trees.of(base), trees.of(head)));
  }

  /** What reads otherwise through those links whose path is wanted. */
  public List<Touch> touchesBehind(CommitId base, CommitId head, Predicate<String> wanted) {
    return withTrees(
        List.of(base, head),
        trees -> Touches.behind(trees, trees.of(base), trees.of(head), wanted));
  }

  /** Returns the reader that has read all that head adds. One that was cut short is replaced. */
  public <R extends Additions.Reader> R additions(
      CommitId base, CommitId head, Supplier<R> readers) {
    return withTrees(
        List.of(base, head),
        trees -> {
          R reader = readers.get();
          new Additions(contents(trees)).read(trees.of(base), trees.of(head), reader);
          return reader;
        });
  }

  /** A sentence for each link that newly leads out of the repository or into .git. */
  public List<String> escapingLinks(CommitId base, CommitId head) {
    return withTrees(
        List.of(base, head), trees -> Links.newlyEscaping(trees, trees.of(base), trees.of(head)));
  }

  public List<String> changedLinks(CommitId base, CommitId head) {
    return withTrees(
        List.of(base, head), trees -> Links.changed(trees, trees.of(base), trees.of(head)));
  }

  /** Those of the paths that hold more conflict markers than they do in head's first parent. */
  public List<String> conflictMarkers(CommitId head, List<String> paths) {
    return withTrees(List.of(head), trees -> ConflictMarkers.find(trees, head, paths));
  }

  /** Lists every changed path. Patches are cut at a limit per file and in total. */
  public Diff diff(CommitId base, CommitId head) {
    return withTrees(List.of(base, head), trees -> new Patches(contents(trees)).diff(base, head));
  }

  /** Merges what head changes against base into tip. */
  public MergeResult merge(CommitId tip, CommitId base, CommitId head) {
    return inserting(
        List.of(tip, base, head),
        (trees, inserter) ->
            new Merger(trees, inserter).merge(trees.of(base), trees.of(tip), trees.of(head)));
  }

  /** Whether the commit is the tip or one of its ancestors. It need not be in the cache. */
  public boolean contains(CommitId tip, CommitId commit) {
    return mending(
        List.of(tip),
        repository -> {
          try (RevWalk walk = new RevWalk(repository)) {
            walk.setRetainBody(false);
            RevCommit top = walk.parseCommit(Trees.id(tip));
            return repository.getObjectDatabase().has(Trees.id(commit))
                && walk.isMergedInto(walk.parseCommit(Trees.id(commit)), top);
          }
        });
  }

  /**
   * Writes all that the commit needs beyond the known commits: its new LFS objects, if it has any,
   * and a pack. The stream stays open.
   */
  public void writePack(CommitId commit, List<CommitId> known, OutputStream out) {
    Set<ObjectId> have = known.stream().map(Trees::id).collect(Collectors.toSet());
    streaming(
        List.of(commit),
        repository -> {
          try (Trees trees = new Trees(repository);
              PackWriter pack = Packs.between(trees.reader(), have, Trees.id(commit))) {
            if (lfs != null) {
              lfs.writeTo(out, contents(trees).added(Trees.id(commit), List.copyOf(have)));
            }
            Packs.write(pack, out);
          }
        });
  }

  /** Adds what {@link #writePack} wrote to the cache. */
  public void readPack(InputStream in) {
    streaming(List.of(), repository -> Packs.read(repository, lfs == null ? in : lfs.readFrom(in)));
  }

  /** Writes a git bundle that holds head under a full ref name, with base as its prerequisite. */
  public void writeBundle(CommitId head, CommitId base, String refName, OutputStream out) {
    streaming(
        List.of(head, base),
        repository -> Packs.writeBundle(repository, Trees.id(head), Trees.id(base), refName, out));
  }

  /**
   * Sets the remote's branch to the commit if it is still at {@code expected} (null: absent). Safe
   * to repeat. A refusal of kind UNAVAILABLE means that the outcome is unknown.
   */
  public PushResult push(CommitId commit, String branch, @Nullable CommitId expected) {
    Branches.requireValid(branch);
    ObjectId old = expected == null ? ObjectId.zeroId() : Trees.id(expected);
    return mending(
        List.of(commit),
        repository -> {
          requireComplete(List.of(commit));
          try (Trees trees = new Trees(repository)) {
            if (lfs != null) {
              new LfsUpload(contents(trees), lfs).send(Trees.id(commit), cache.tips());
            }
          } catch (Refusal refusal) {
            if (refusal.kind() == Refusal.Kind.UNAVAILABLE) {
              throw refusal;
            }
            return new PushResult.Rejected(refusal.getMessage());
          }
          return origin.push(repository, cache.tips(), Trees.id(commit), branch, old);
        });
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      if (submodules != null) {
        submodules.close();
      }
      cache.release();
    }
  }

  interface Work<A, T> {
    T apply(A argument) throws IOException;
  }

  interface Insertion<T> {
    T apply(Trees trees, ObjectInserter inserter) throws IOException;
  }

  interface Transfer {
    void run(Repository repository) throws IOException;
  }

  private Optional<Tip> fetching(Function<Branches, Optional<Tip>> choice) {
    try {
      return cache.fetch(origin, choice);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  <T> T withTrees(List<CommitId> needed, Work<Trees, T> work) {
    return mending(
        needed,
        repository -> {
          try (Trees trees = new Trees(repository)) {
            return work.apply(trees);
          }
        });
  }

  <T> T inserting(List<CommitId> needed, Insertion<T> insertion) {
    return mending(
        needed,
        repository -> {
          try (Trees trees = new Trees(repository);
              ObjectInserter inserter = repository.newObjectInserter()) {
            T result = insertion.apply(trees, inserter);
            inserter.flush();
            return result;
          }
        });
  }

  /** Does the work, and once more if the cache had to be mended. */
  <T> T mending(List<CommitId> needed, Work<Repository, T> work) {
    try {
      Repository repository = cache.repository();
      try {
        return work.apply(repository);
      } catch (IOException e) {
        mend(repository, needed, e);
        return work.apply(cache.repository());
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** A stream cannot be rewound, so the cache is checked before, and mended for the next try. */
  void streaming(List<CommitId> needed, Transfer transfer) {
    Repository repository =
        mending(
            needed,
            checked -> {
              requireComplete(needed);
              return checked;
            });
    try {
      try {
        transfer.run(repository);
      } catch (IOException e) {
        if (!needed.isEmpty()) {
          mend(repository, needed, e);
        }
        throw e;
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private void requireComplete(List<CommitId> commits) throws MissingObjectException {
    for (CommitId commit : commits) {
      if (!has(commit)) {
        throw new MissingObjectException(Trees.id(commit), Constants.OBJ_COMMIT);
      }
    }
  }

  /** Rethrows a failure that is not the cache's. Other tasks' objects go only with real damage. */
  private void mend(Repository used, List<CommitId> needed, IOException failure)
      throws IOException {
    boolean missing = failure instanceof MissingObjectException;
    if (Cache.isCorruption(failure) || (missing && needed.stream().allMatch(this::has))) {
      cache.discard(used);
    } else if (!missing && cache.isCurrent(used)) {
      throw failure;
    }
    cache.refill(origin);
  }

  private Refusal failed(IOException cause) {
    if (cause instanceof MissingObjectException missing) {
      return Refusal.unavailable(
          "commit-missing",
          "The server's copy of repository %s lacks %s, and the remote did not supply it."
              .formatted(name, missing.getObjectId().name()),
          "Retry the task. If the branch's history was rewritten, submit it again.",
          cause);
    }
    return Refusal.unavailable(
        "git-failed",
        "The server could not work on its copy of repository %s: %s.".formatted(name, cause),
        "Check the free space and the permissions of the server's home folder, then retry.",
        cause);
  }
}
