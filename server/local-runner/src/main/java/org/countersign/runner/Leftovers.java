package org.countersign.runner;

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

/**
 * Names cgroups, containers and temporary folders after their server, so a later one knows which
 * are dead.
 */
public final class Leftovers {
  public static final String PREFIX = "countersign-sandbox-";

  private static final System.Logger LOG = System.getLogger(Leftovers.class.getName());
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,9})-[0-9a-f-]{36}");

  private Leftovers() {}

  public static String newName() {
    return PREFIX + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
  }

  /** A temporary folder that only the server's user may enter. */
  public static Path newFolder() throws IOException {
    return Files.createDirectory(
        Stage.parent().resolve(newName()),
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
    try (DirectoryStream<Path> stages =
        Files.newDirectoryStream(Stage.parent(), Leftovers::isAbandoned)) {
      for (Path stage : stages) {
        if (Files.getOwner(stage, LinkOption.NOFOLLOW_LINKS)
            .equals(Files.getOwner(Path.of("/proc/self")))) {
          Folders.delete(stage);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot sweep {0}: {1}", Stage.parent(), e);
    }
  }
}
