package org.countersign.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Home;

/** File operations inside a home, which is for its owner alone. */
public final class HomeFiles {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");
  private static final int KEPT_LOGS = 4;

  private HomeFiles() {}

  /** Makes the folder if need be, closes it to other users, and returns its real path. */
  public static Path privateFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }
    Files.setPosixFilePermissions(folder, OWNER_ONLY);
    return folder.toRealPath();
  }

  /** After a crash the file has its old content or its new one. No other user can ever read it. */
  public static void replace(Path file, String content) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.deleteIfExists(draft);
    try (FileChannel channel =
        FileChannel.open(
            draft,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      ByteBuffer bytes = UTF_8.encode(content);
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
      channel.force(true);
    }
    rename(draft, file);
  }

  /** The new name is on disk when this returns. */
  static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(to.resolveSibling("."))) {
      folder.force(true);
    }
  }

  /** The folder and all that is in it, parents first. Links are not followed. */
  static List<Path> tree(Path folder) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    }
  }

  static void deleteTree(Path folder) throws IOException {
    for (Path path : tree(folder).reversed()) {
      Files.deleteIfExists(path);
    }
  }

  static Path logs(Home home) {
    return home.root().resolve("logs");
  }

  /** {@code NAME.0.log}, which does not exist yet. Older logs move up by one number. */
  static Path freshLog(Home home, String name) throws IOException {
    Path folder = privateFolder(logs(home));
    for (int age = KEPT_LOGS; age > 0; age--) {
      Path newer = folder.resolve(name + "." + (age - 1) + ".log");
      if (Files.exists(newer)) {
        Files.move(
            newer, folder.resolve(name + "." + age + ".log"), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return folder.resolve(name + ".0.log");
  }

  /** The file as text, whatever bytes it holds, or nothing if it cannot be read. */
  static String textOrEmpty(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  /** Names a folder on this machine. It stays when the folder is moved; a copy has another. */
  static String mark(Path folder) throws IOException {
    long device = (long) Files.getAttribute(folder, "unix:dev");
    long inode = (long) Files.getAttribute(folder, "unix:ino");
    return "countersign-%x-%x-".formatted(device, inode);
  }
}
