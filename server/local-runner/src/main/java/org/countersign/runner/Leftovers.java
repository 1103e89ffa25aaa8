package org.countersign.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Names cgroups, containers and temporary folders after their server, so a later one knows which
 * are dead.
 */
public final class Leftovers {
  public static final String PREFIX = "countersign-sandbox-";

  private static final System.Logger LOG = System.getLogger(Leftovers.class.getName());
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,9})-[0-9a-f-]{36}");

  private static final int LONGEST_PARENT = 25;

  private Leftovers() {}

  public static String newName() {
    return PREFIX + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
  }

  /** A temporary folder that only the server's user may enter. */
  public static Path newFolder() throws IOException {
    return newFolderIn(Stage.parent());
  }

  /** The same for a unix socket, whose whole path may have only 107 bytes. */
  public static Path newShortFolder() throws IOException {
    return newFolderIn(shortParent());
  }

  private static Path shortParent() {
    return Stage.parent().toString().getBytes(UTF_8).length > LONGEST_PARENT
        ? Path.of("/tmp")
        : Stage.parent();
  }

  private static Path newFolderIn(Path parent) throws IOException {
    return Files.createDirectory(
        parent.resolve(newName()),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  public static boolean isAbandoned(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches() && ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty();
  }

  static boolean isAbandoned(Path path) {
    return isAbandoned(String.valueOf(path.getFileName()));
  }

  /** Removes the temporary folders of killed servers. */
  public static void sweepFolders() {
    Stream.of(Stage.parent(), shortParent()).distinct().forEach(Leftovers::sweep);
  }

  private static void sweep(Path parent) {
    try (DirectoryStream<Path> stages = Files.newDirectoryStream(parent, Leftovers::isAbandoned)) {
      for (Path stage : stages) {
        if (Files.getOwner(stage, LinkOption.NOFOLLOW_LINKS)
            .equals(Files.getOwner(Path.of("/proc/self")))) {
          Folders.delete(stage);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot sweep {0}: {1}", parent, e);
    }
  }
}
