package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.countersign.core.CommitId;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;

/** The server itself, in the place of a remote. */
record KeptOrigin(KeptBranch kept) implements Origin {
  private static final byte[] FIRST_COMMIT =
      """
      tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904
      author countersign <countersign@countersign.invalid> 0 +0000
      committer countersign <countersign@countersign.invalid> 0 +0000

      Start
      """
          .getBytes(UTF_8);

  /** Adds the first commit, which is in no pack. */
  static void begin(Repository repository) throws IOException {
    try (ObjectInserter inserter = repository.newObjectInserter()) {
      inserter.insert(Constants.OBJ_TREE, new byte[0]);
      inserter.insert(Constants.OBJ_COMMIT, FIRST_COMMIT);
      inserter.flush();
    }
  }

  static CommitId start() {
    try (ObjectInserter.Formatter ids = new ObjectInserter.Formatter()) {
      return new CommitId(ids.idFor(Constants.OBJ_COMMIT, FIRST_COMMIT).name());
    }
  }

  @Override
  public Optional<Tip> fetch(
      Repository cache, Set<ObjectId> whole, Function<Branches, Optional<Tip>> choice)
      throws IOException {
    Set<CommitId> known =
        whole.stream().map(id -> new CommitId(id.name())).collect(Collectors.toSet());
    List<CommitId> moves = kept.since(known);
    ObjectId newest = Trees.id(moves.isEmpty() ? KeptBranch.START : moves.getLast());
    Optional<Tip> tip =
        choice.apply(new Branches(new TreeMap<>(Map.of(KeptBranch.NAME, newest)), KeptBranch.NAME));
    if (tip.isPresent() && !whole.contains(newest)) {
      begin(cache);
      for (CommitId move : moves) {
        if (!known.contains(move)) {
          try (InputStream pack = kept.pack(move)) {
            Packs.read(cache, pack);
          }
        }
      }
    }
    return tip;
  }

  @Override
  public PushResult push(
      Repository cache, Set<ObjectId> whole, ObjectId commit, String branch, ObjectId expected)
      throws IOException {
    try (RevWalk walk = new RevWalk(cache)) {
      if (!branch.equals(KeptBranch.NAME)
          || expected.equals(ObjectId.zeroId())
          || !walk.isMergedInto(walk.parseCommit(expected), walk.parseCommit(commit))) {
        return new PushResult.Rejected(
            "A repository that the server keeps has one branch, which only moves forward.");
      }
    }
    CommitId wanted = new CommitId(commit.name());
    try (ObjectReader reader = cache.newObjectReader();
        PackWriter pack = Packs.between(reader, Set.of(expected), commit)) {
      return kept.advance(new CommitId(expected.name()), wanted, out -> write(pack, out))
              || kept.since(Set.of(wanted)).equals(List.of(wanted))
          ? new PushResult.Pushed()
          : new PushResult.Moved();
    }
  }

  private static void write(PackWriter pack, OutputStream out) {
    try {
      Packs.write(pack, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
