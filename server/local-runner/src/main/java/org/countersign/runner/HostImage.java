package org.countersign.runner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.countersign.core.Sha256;

/**
 * A local sandbox has no image but the host's program folders. Their package list stands for them.
 */
final class HostImage {
  private static final List<String> RECORDS =
      List.of(
          "usr/lib/os-release",
          "var/lib/dpkg/status",
          "usr/lib/sysimage/rpm/rpmdb.sqlite",
          "usr/lib/sysimage/rpm/Packages.db",
          "var/lib/rpm/rpmdb.sqlite",
          "lib/apk/db/installed",
          "var/log/pacman.log");

  private final Path root;
  private String stamp = "";
  private String digest = "";

  HostImage(Path root) {
    this.root = root;
  }

  /**
   * The SHA-256 of what {@code sha256sum} prints for those records that exist, from the root
   * folder.
   */
  synchronized String digest() {
    List<String> present =
        RECORDS.stream().filter(name -> Files.isReadable(root.resolve(name))).toList();
    try {
      StringBuilder now = new StringBuilder("at");
      for (String name : present) {
        BasicFileAttributes file =
            Files.readAttributes(root.resolve(name), BasicFileAttributes.class);
        now.append(List.of(name, file.size(), file.lastModifiedTime()));
      }
      if (!stamp.contentEquals(now)) {
        StringBuilder sums = new StringBuilder();
        for (String name : present) {
          sums.append(Sha256.hex(Files.readAllBytes(root.resolve(name))))
              .append("  ")
              .append(name)
              .append('\n');
        }
        digest = "sha256:" + Sha256.hex(sums.toString());
        stamp = now.toString();
      }
      return digest;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
