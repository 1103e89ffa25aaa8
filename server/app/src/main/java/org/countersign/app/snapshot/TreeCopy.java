package org.countersign.app.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Copies files, links and folders from one tree into another. It follows no link in either, and
 * replaces nothing. Pipes and sockets are left out.
 */
public final class TreeCopy {
  private final Predicate<String> leftOut;
  private final Instant newest;
  private final Set<String> added = new HashSet<>();

  private TreeCopy(Predicate<String> leftOut, Instant newest) {
    this.leftOut = leftOut;
    this.newest = newest;
  }

  public static void whole(Path source, Path target) throws IOException {
    copy(source, target, path -> false, Instant.MAX);
  }

  /**
   * Returns the relative paths of the files and links that it added.
   *
   * @param leftOut by relative path. A folder for which it holds is still entered.
   * @param newest no copied file gets a later time of change
   */
  static Set<String> copy(Path source, Path target, Predicate<String> leftOut, Instant newest)
      throws IOException {
    TreeCopy copy = new TreeCopy(leftOut, newest);
    copy.fill(source, target, "", Files.isDirectory(target, NOFOLLOW_LINKS));
    return copy.added;
  }

  /** One call for the whole file system: a sync of each file of node_modules takes minutes. */
  public static void flush(Path folder) throws IOException {
    Process sync =
        new ProcessBuilder("sync", "-f", folder.toAbsolutePath().toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    sync.getOutputStream().close();
    if (sync.onExit().join().exitValue() != 0) {
      throw new IOException("it could not be flushed to disk");
    }
  }

  /** Folders are made only when something goes into them, or when they were empty. */
  private void fill(Path source, Path target, String prefix, boolean existed) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(source)) {
      listing.forEach(entries::add);
    }
    if (entries.isEmpty() && (prefix.isEmpty() || !leftOut.test(withoutSlash(prefix)))) {
      Files.createDirectories(target);
    }
    boolean made = existed;
    for (Path entry : entries) {
      Path copy = target.resolve(entry.getFileName());
      String path = prefix + entry.getFileName();
      BasicFileAttributes found =
          Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
      boolean taken = existed && Files.exists(copy, NOFOLLOW_LINKS);
      if (found.isDirectory()) {
        if (!taken || Files.isDirectory(copy, NOFOLLOW_LINKS)) {
          fill(entry, copy, path + "/", taken);
        }
      } else if (!taken && !found.isOther() && !leftOut.test(path)) {
        if (!made) {
          Files.createDirectories(target);
          made = true;
        }
        Files.copy(entry, copy, NOFOLLOW_LINKS, COPY_ATTRIBUTES);
        if (found.isRegularFile() && found.lastModifiedTime().toInstant().isAfter(newest)) {
          Files.setLastModifiedTime(copy, FileTime.from(newest));
        }
        added.add(path);
      }
    }
  }

  private static String withoutSlash(String prefix) {
    return prefix.substring(0, prefix.length() - 1);
  }
}
