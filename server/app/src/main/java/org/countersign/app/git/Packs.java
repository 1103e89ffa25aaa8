package org.countersign.app.git;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.PackMismatchException;
import org.eclipse.jgit.internal.storage.file.Pack;
import org.eclipse.jgit.internal.storage.file.PackIndex;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.ObjectWalk;
import org.eclipse.jgit.revwalk.RevObject;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.transport.BundleWriter;

/** Moves objects in and out of repositories as packs. */
final class Packs {
  private static final NullProgressMonitor QUIET = NullProgressMonitor.INSTANCE;

  private Packs() {}

  /** Reuses what is already compressed and looks for no new deltas. */
  private static PackConfig quick() {
    PackConfig config = new PackConfig();
    config.setDeltaCompress(false);
    config.setCompressionLevel(Deflater.BEST_SPEED);
    config.setBuildBitmaps(false);
    return config;
  }

  /** All that {@code want} needs beyond {@code have}, with no delta against anything outside. */
  static PackWriter between(ObjectReader reader, Set<ObjectId> have, ObjectId want)
      throws IOException {
    PackWriter pack = writer(reader);
    pack.preparePack(QUIET, Set.of(want), have);
    return pack;
  }

  static PackWriter of(ObjectReader reader, Collection<RevObject> objects) throws IOException {
    PackWriter pack = writer(reader);
    pack.preparePack(objects.iterator());
    return pack;
  }

  private static PackWriter writer(ObjectReader reader) {
    PackWriter pack = new PackWriter(quick(), reader);
    pack.setDeltaBaseAsOffset(true);
    pack.setUseBitmaps(false);
    return pack;
  }

  static void write(PackWriter pack, OutputStream out) throws IOException {
    OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
    pack.writePack(QUIET, QUIET, buffered);
    buffered.flush();
  }

  static void read(Repository repository, InputStream in) throws IOException {
    try (ObjectInserter inserter = repository.newObjectInserter()) {
      inserter.newPackParser(in).parse(QUIET);
      inserter.flush();
    }
  }

  /** Adds a prepared pack to a cache. */
  static void copy(PackWriter pack, Repository cache) throws IOException {
    Path spool = Files.createTempFile(cache.getDirectory().toPath(), "spool", null);
    try {
      try (OutputStream out = Files.newOutputStream(spool)) {
        write(pack, out);
      }
      try (InputStream in = Files.newInputStream(spool)) {
        read(cache, in);
      }
    } finally {
      Files.deleteIfExists(spool);
    }
  }

  static void writeBundle(
      Repository repository, ObjectId head, ObjectId base, String refName, OutputStream out)
      throws IOException {
    try (RevWalk walk = new RevWalk(repository)) {
      BundleWriter bundle = new BundleWriter(repository);
      bundle.setPackConfig(quick());
      bundle.include(refName, head);
      bundle.assume(walk.parseCommit(base));
      bundle.writeBundle(QUIET, out);
    }
  }

  /** Whether everything between the commit and the whole ones is there. */
  static boolean isComplete(Repository repository, ObjectId commit, Set<ObjectId> whole)
      throws IOException {
    try (ObjectWalk walk = new ObjectWalk(repository)) {
      walk.setRetainBody(false);
      walk.markStart(walk.parseCommit(commit));
      for (ObjectId tip : whole) {
        walk.markUninteresting(walk.parseCommit(tip));
      }
      walk.checkConnectivity();
      return true;
    } catch (MissingObjectException
        | IncorrectObjectTypeException
        | CorruptObjectException
        | PackMismatchException e) {
      return false;
    }
  }

  /**
   * Joins the loose objects and all packs but the largest into one when there are too many. Every
   * object is kept, since a waiting task's commit has no ref. The repository must be reopened if
   * this returns true.
   */
  static boolean combine(Repository cache, int mostPacks) throws IOException {
    List<Pack> packs = new ArrayList<>(Cache.objects(cache).getPacks());
    // Loose objects spread evenly over folders that are named after their ids' first byte.
    List<Path> loose =
        Disk.list(Cache.objects(cache).getDirectory().toPath()).stream()
            .filter(folder -> Disk.name(folder).length() == 2)
            .toList();
    if (packs.size() + loose.size() <= mostPacks) {
      return false;
    }
    packs.sort(Comparator.comparingLong(pack -> pack.getPackFile().length()));
    if (!packs.isEmpty()) {
      packs.removeLast();
    }
    String joined;
    try (ObjectReader reader = cache.newObjectReader();
        RevWalk walk = new RevWalk(reader)) {
      Set<RevObject> objects = new LinkedHashSet<>();
      for (Pack pack : packs) {
        for (PackIndex.MutableEntry entry : pack.getIndex()) {
          ObjectId id = entry.toObjectId();
          objects.add(walk.lookupAny(id, reader.open(id).getType()));
        }
      }
      for (Path folder : loose) {
        for (Path file : Disk.list(folder)) {
          ObjectId id = ObjectId.fromString(Disk.name(folder) + Disk.name(file));
          objects.add(walk.lookupAny(id, reader.open(id).getType()));
        }
      }
      try (PackWriter pack = of(reader, objects)) {
        copy(pack, cache);
        joined = pack.computeName().name();
      }
    }
    for (Pack pack : packs) {
      // A pack is named after its objects, so the joined one may be among the old ones.
      if (!pack.getPackName().equals(joined)) {
        Path file = pack.getPackFile().toPath();
        Files.delete(file.resolveSibling("pack-" + pack.getPackName() + ".idx"));
        Files.delete(file);
      }
    }
    for (Path folder : loose) {
      Disk.delete(folder);
    }
    return true;
  }
}
