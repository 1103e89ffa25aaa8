package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/** What git holds in the place of a file that is kept in Git LFS. */
record LfsPointer(String oid, long size) {
  /** Git LFS looks no further into a file. */
  static final int LONGEST = 1024;

  private static final Pattern BREAKS = Pattern.compile("(?U)\\s*\\n\\s*");
  private static final Pattern EDGES = Pattern.compile("(?U)^\\s+|\\s+$");
  private static final Pattern LINE =
      Pattern.compile("(?s)version .*|ext-\\d.*|oid sha256:([0-9a-f]{64})|size [+-]?0*(\\d{1,18})");

  /** At least as lenient as Git LFS, so that nothing is a pointer there and mere text here. */
  static @Nullable LfsPointer parse(byte[] start) {
    String text = new String(start, UTF_8);
    if (!text.contains("oid sha256:") || !text.contains("version ")) {
      return null;
    }
    String oid = null;
    String size = null;
    for (String line : BREAKS.split(EDGES.matcher(text).replaceAll(""), -1)) {
      Matcher found = LINE.matcher(line);
      if (!found.matches()) {
        return null;
      }
      oid = found.group(1) == null ? oid : found.group(1);
      size = found.group(2) == null ? size : found.group(2);
    }
    return oid == null || size == null ? null : new LfsPointer(oid, Long.parseLong(size));
  }

  /** Copies the content, and returns its pointer. */
  static LfsPointer of(InputStream content, OutputStream copy) throws IOException {
    MessageDigest digest = Sha256.running();
    long size = new DigestInputStream(content, digest).transferTo(copy);
    return new LfsPointer(HexFormat.of().formatHex(digest.digest()), size);
  }

  byte[] text() {
    return ("version https://git-lfs.github.com/spec/v1\noid sha256:"
            + oid
            + "\nsize "
            + size
            + "\n")
        .getBytes(UTF_8);
  }

  /** Where git-lfs keeps the object, in a git folder. */
  Path in(Path gitFolder) {
    return gitFolder.resolve(
        "lfs/objects/%s/%s/%s".formatted(oid.substring(0, 2), oid.substring(2, 4), oid));
  }

  /** Whether a regular file of its size is there. */
  boolean fits(Path file) throws IOException {
    PosixFileAttributes stat = Disk.stat(file);
    return stat != null && stat.isRegularFile() && stat.size() == size;
  }

  boolean describes(Path file) throws IOException {
    if (!fits(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return equals(of(in, OutputStream.nullOutputStream()));
    }
  }
}
