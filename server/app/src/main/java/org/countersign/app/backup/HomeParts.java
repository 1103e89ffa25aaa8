package org.countersign.app.backup;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.core.Home;
import org.countersign.core.backup.ArchiveWriter;

/**
 * What a new home needs beside the database. Caches, logs and installed harnesses are not among it.
 */
final class HomeParts {
  private static final String FILES = "home/";
  private static final String STORAGE = "storage.tar";
  private static final int LARGEST_SETTING = 1 << 20;

  private HomeParts() {}

  /** After the database's moment is fixed: a key is on disk before any row that needs it. */
  static void write(Home home, ArchiveWriter archive) throws IOException {
    write(home, home.wrappingKeys(), archive);
    write(home, home.keySources(), archive);
    for (Path file : children(home.root())) {
      if (isSetting(home, file)
          && Files.isRegularFile(file)
          // Another user's stray file is no setting, and must not hold up an upgrade.
          && Files.isReadable(file)
          && Files.size(file) <= LARGEST_SETTING) {
        write(home, file, archive);
      }
    }
    if (Files.isDirectory(home.storage())) {
      archive.add(STORAGE, out -> KeptTree.write(home.storage(), out));
    }
  }

  /** Returns whether the part belongs into a home. */
  static boolean take(Home home, String part, InputStream in) throws IOException {
    if (part.equals(STORAGE)) {
      KeptTree.read(in, home.storage());
      return true;
    }
    if (!part.startsWith(FILES)) {
      return false;
    }
    Path file = home.root().resolve(part.substring(FILES.length())).normalize();
    if (!file.startsWith(home.wrappingKeys())
        && !file.startsWith(home.keySources())
        && !isSetting(home, file)) {
      return false;
    }
    Path folder = Objects.requireNonNull(file.getParent());
    PrivateFiles.createFolder(folder);
    PrivateFiles.write(folder, file.getFileName().toString(), in.readAllBytes());
    return true;
  }

  /**
   * Any file at the top of the home, such as a certificate that a setting names, but the server's
   * own.
   */
  private static boolean isSetting(Home home, Path file) {
    return home.root().equals(file.getParent())
        && !List.of(home.token(), home.databaseSettings(), home.backupKey(), home.restoreLeave())
            .contains(file)
        && !file.getFileName().toString().matches("server\\.(json|lock)");
  }

  /** Links are followed, since the files of a mounted Secret are links into a hidden folder. */
  private static void write(Home home, Path path, ArchiveWriter archive) throws IOException {
    if (Files.isRegularFile(path)) {
      archive.add(FILES + home.root().relativize(path), out -> Files.copy(path, out));
    } else if (Files.isDirectory(path)) {
      for (Path child : children(path)) {
        write(home, child, archive);
      }
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(child -> !child.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    }
  }
}
