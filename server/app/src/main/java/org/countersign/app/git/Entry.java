package org.countersign.app.git;

import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * What a tree holds under one name.
 *
 * @param mode as the tree spells it, so that old spellings such as 100664 survive
 */
record Entry(String mode, ObjectId id) {
  static final String FILE = "100644";
  static final String EXECUTABLE = "100755";
  static final String LINK = "120000";
  static final String FOLDER = "40000";
  static final String SUBMODULE = "160000";

  /** The mode as git understands it. */
  String plainMode() {
    int bits = Integer.parseInt(mode, 8);
    return switch (bits & 0170000) {
      case 0100000 -> (bits & 0100) == 0 ? FILE : EXECUTABLE;
      case 0120000 -> LINK;
      case 0040000 -> FOLDER;
      default -> SUBMODULE;
    };
  }

  boolean isFile() {
    return plainMode().equals(FILE) || isExecutable();
  }

  boolean isExecutable() {
    return plainMode().equals(EXECUTABLE);
  }

  boolean isLink() {
    return plainMode().equals(LINK);
  }

  boolean isFolder() {
    return plainMode().equals(FOLDER);
  }

  boolean isSubmodule() {
    return plainMode().equals(SUBMODULE);
  }

  DirCacheEntry forIndex(String path) {
    DirCacheEntry entry = new DirCacheEntry(Names.bytes(path));
    entry.setFileMode(FileMode.fromBits(Integer.parseInt(plainMode(), 8)));
    entry.setObjectId(id);
    return entry;
  }

  static boolean same(@Nullable Entry a, @Nullable Entry b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.id.equals(b.id) && a.plainMode().equals(b.plainMode());
  }

  /** The tree, if the entry is a folder. */
  static @Nullable ObjectId tree(@Nullable Entry entry) {
    return entry != null && entry.isFolder() ? entry.id : null;
  }

  /** The entry, unless it is a folder. */
  static @Nullable Entry leaf(@Nullable Entry entry) {
    return entry == null || entry.isFolder() ? null : entry;
  }
}
