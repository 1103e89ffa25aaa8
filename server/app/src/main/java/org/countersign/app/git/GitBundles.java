package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.task.Diff;
import org.countersign.core.text.Printable;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.BlobObjectChecker;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectChecker;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.ObjectWalk;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevObject;
import org.eclipse.jgit.transport.PackParser;
import org.jspecify.annotations.Nullable;

/** Git bundles between organisations: one commit on a base that both have. */
public final class GitBundles {
  private static final int MOST_BYTES = 4 << 20;
  private static final int MOST_FILES = 20_000;
  private static final int MOST_OBJECTS = 3 * MOST_FILES;
  private static final int MOST_UNPACKED_BYTES = 64 << 20;
  private static final int MOST_PATH_BYTES = 8 << 20;
  private static final Pattern HEADER =
      Pattern.compile(
          "# v2 git bundle\\n-([0-9a-f]{40})[^\\n]*+\\n([0-9a-f]{40}) [^\\n]++\\n\\n(?=PACK)");
  private static final ObjectId EMPTY_TREE =
      new ObjectInserter.Formatter().idFor(Constants.OBJ_TREE, new byte[0]);

  /** A commit that a worker's files could have made, with all that it adds to its base. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Checked(CommitId commit, Diff diff, byte[] pack) {}

  private GitBundles() {}

  /** Its pack has no delta against the base, so that it can be read apart from any repository. */
  public static byte[] write(Clone git, CommitId head, CommitId base) {
    ByteArrayOutputStream out = new Bounded();
    out.writeBytes(
        "# v2 git bundle\n-%s\n%s refs/heads/countersign/result\n\n"
            .formatted(base, head)
            .getBytes(ISO_8859_1));
    git.writePack(head, List.of(base), out);
    return out.toByteArray();
  }

  public static Tree treeOf(Clone git, CommitId commit) {
    return git.withTrees(List.of(commit), trees -> new Tree(trees.of(commit).name(), List.of()));
  }

  /** Unpacks it in memory, so that nothing of it reaches the clone, which must have the base. */
  public static Checked check(Clone git, byte[] bundle, CommitId base) {
    return check(git, bundle, base, null);
  }

  /** The same, and the reader is given all that a sound one adds. */
  public static Checked check(
      Clone git, byte[] bundle, CommitId base, Additions.@Nullable Reader reader) {
    Matcher header = HEADER.matcher(Names.raw(bundle));
    if (!header.lookingAt()) {
      throw unsound("It is not a git bundle of one commit on one base.");
    }
    CommitId head = new CommitId(header.group(2));
    byte[] pack = Arrays.copyOfRange(bundle, header.end(), bundle.length);
    try (InMemoryRepository held = new InMemoryRepository(new DfsRepositoryDescription())) {
      unpack(pack, held);
      return git.withTrees(
          List.of(base),
          own -> {
            try (ObjectReader theirs = held.newObjectReader();
                Trees both = new Trees(new Overlay(theirs, own.reader().newReader()))) {
              requireWhole(both, head, base);
              new Growth(both).add(both.of(base), both.of(head), 0);
              requireFit(both, both.differences(both.of(base), both.of(head)));
              if (reader != null) {
                new Additions(new Contents(both, null)).read(both.of(base), both.of(head), reader);
              }
              return new Checked(
                  head, new Patches(new Contents(both, null)).diff(base, head), pack);
            } catch (IOException e) {
              // Thrown on, it would count as damage to the clone.
              throw unsound("An object that its commit needs is missing.");
            }
          });
    }
  }

  private static void unpack(byte[] pack, Repository into) {
    // The parser makes room for as many objects as the header claims.
    if (pack.length < 12
        || Integer.toUnsignedLong(ByteBuffer.wrap(pack).getInt(8)) > MOST_OBJECTS) {
      throw unsound("Its pack is cut off, or has too many objects.");
    }
    try (ObjectInserter inserter = into.newObjectInserter()) {
      PackParser parser = inserter.newPackParser(new ByteArrayInputStream(pack));
      parser.setObjectChecker(
          new Weighing().setIgnore(ObjectChecker.ErrorType.ZERO_PADDED_FILEMODE, true));
      parser.setMaxObjectSizeLimit(MOST_UNPACKED_BYTES);
      parser.setCheckEofAfterPackFooter(true);
      parser.parse(NullProgressMonitor.INSTANCE);
      inserter.flush();
    } catch (IOException | RuntimeException e) {
      throw unsound(
          "Its pack is damaged, holds a malformed object, or unpacks to more than 64 MiB.");
    }
  }

  private static void requireWhole(Trees trees, CommitId head, CommitId base) throws IOException {
    try (ObjectWalk walk = new ObjectWalk(trees.reader())) {
      RevCommit commit = walk.parseCommit(Trees.id(head));
      if (commit.getParentCount() != 1 || !commit.getParent(0).equals(Trees.id(base))) {
        throw unsound("Its commit does not build on the brief's base.");
      }
      walk.markStart(commit);
      walk.markUninteresting(walk.parseCommit(Trees.id(base)));
      walk.next();
      walk.next();
      for (RevObject each = walk.nextObject(); each != null; each = walk.nextObject()) {
        var _ = trees.reader().getObjectSize(each, each.getType());
        // No diff shows an empty folder, so neither Paths nor the scanner would see its name.
        if (each.getType() == Constants.OBJ_TREE
            && trees.read(each).values().stream()
                .anyMatch(entry -> entry.id().equals(EMPTY_TREE))) {
          throw unsound("It holds an empty folder.");
        }
      }
    }
  }

  /** What the server would have left out of a worker's files. */
  private static void requireFit(Trees trees, List<Trees.Difference> changes) throws IOException {
    if (changes.isEmpty() || changes.size() > MOST_FILES) {
      throw unsound("It changes no file, or more than 20,000.");
    }
    for (Trees.Difference change : changes) {
      Entry after = change.after();
      if (after != null
          && trees.pointer(after) != null
          && (change.before() == null || !change.before().id().equals(after.id()))) {
        throw unsound("It sets an LFS pointer, and a bundle holds no LFS objects.");
      }
      boolean modules = change.path().toLowerCase(Locale.ROOT).endsWith(".gitmodules");
      if (!change.fits()
          || (after != null && (after.isSubmodule() || (after.isLink() && modules)))) {
        throw unsound(
            "It sets a submodule, or a path that is unsafe on a disk: %s."
                .formatted(Printable.clip(Names.quoted(change.path()), 200)));
      }
    }
  }

  private static Refusal unsound(String why) {
    return Refusal.refused(
        "bundle-unsound",
        "The peer's bundle cannot be used." + " " + why,
        "Decline the result, and tell the peer.");
  }

  /**
   * Git's checks of each object, and a limit on their sum, since a small pack can unpack to any
   * size.
   */
  private static final class Weighing extends ObjectChecker implements BlobObjectChecker {
    private long bytes;

    @Override
    public void check(AnyObjectId id, int type, byte[] raw) throws CorruptObjectException {
      if (type != Constants.OBJ_BLOB) {
        super.check(id, type, raw);
      }
      update(raw, 0, raw.length);
      endBlob(id);
    }

    @Override
    public BlobObjectChecker newBlobObjectChecker() {
      return this;
    }

    @Override
    public void update(byte[] part, int offset, int length) {
      bytes += length;
    }

    @Override
    public void endBlob(AnyObjectId id) throws CorruptObjectException {
      if (bytes > MOST_UNPACKED_BYTES) {
        throw new CorruptObjectException("too large");
      }
    }
  }

  /** Counts an object once for each of its paths, since a few can stand for any number of files. */
  private static final class Growth {
    private final Trees trees;
    private int paths;
    private long pathBytes;
    private long bytes;

    Growth(Trees trees) {
      this.trees = trees;
    }

    void add(@Nullable ObjectId before, ObjectId after, int folderLength) throws IOException {
      for (Map.Entry<String, Entry> named : trees.read(after).entrySet()) {
        Entry was = trees.read(before).get(named.getKey());
        Entry now = named.getValue();
        if (Entry.same(was, now)) {
          continue;
        }
        int length = folderLength + named.getKey().length();
        pathBytes += length;
        if (++paths > MOST_OBJECTS || length > Names.LONGEST_PATH || pathBytes > MOST_PATH_BYTES) {
          throw unsound("Its paths are too many, or too long.");
        }
        if (now.isFolder()) {
          add(Entry.tree(was), now.id(), length + 1);
        } else if (!now.isSubmodule()) {
          bytes += trees.size(now);
        }
        if (bytes > MOST_UNPACKED_BYTES) {
          throw unsound("The files that it changes have more than 64 MiB in all.");
        }
      }
    }
  }

  /** Leaves room for base64, and for the evidence, in one envelope. */
  private static final class Bounded extends ByteArrayOutputStream {
    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      if (size() + length > MOST_BYTES) {
        throw Refusal.tooLarge(
            "bundle-too-large",
            "The change takes more than 4 MiB as a git bundle.",
            "Report that to the peer, and pass the commit on with git.");
      }
      super.write(bytes, offset, length);
    }
  }

  /** Reads the bundle's objects beside the clone's. */
  private static final class Overlay extends ObjectReader.Filter {
    private final ObjectReader theirs;
    private final ObjectReader own;

    Overlay(ObjectReader theirs, ObjectReader own) {
      this.theirs = theirs;
      this.own = own;
    }

    @Override
    protected ObjectReader delegate() {
      return own;
    }

    @Override
    public ObjectLoader open(AnyObjectId id) throws IOException {
      return open(id, OBJ_ANY);
    }

    @Override
    public ObjectLoader open(AnyObjectId id, int type) throws IOException {
      return (theirs.has(id) ? theirs : own).open(id, type);
    }

    @Override
    public long getObjectSize(AnyObjectId id, int type) throws IOException {
      return open(id, type).getSize();
    }
  }
}
