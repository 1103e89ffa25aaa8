package org.countersign.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes an archive whose bytes depend on its members alone, and notes their SHA-256. */
final class Tar {
  private final TarArchiveOutputStream out;
  private final Map<String, String> sums = new LinkedHashMap<>();

  /** Adds the members. */
  interface Filler {
    void fill(Tar tar) throws IOException;
  }

  private Tar(TarArchiveOutputStream out) {
    this.out = out;
  }

  /** The file appears whole or not at all. */
  static void write(Path file, Filler filler) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    try {
      try (var out =
          new TarArchiveOutputStream(
              new BufferedOutputStream(Files.newOutputStream(partial), 1 << 16))) {
        out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        filler.fill(new Tar(out));
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  static String sha256(InputStream in) throws IOException {
    return copy(in, OutputStream.nullOutputStream());
  }

  void add(String name, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    add(name, bytes.length, new ByteArrayInputStream(bytes));
  }

  void add(String name, Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      add(name, Files.size(file), in);
    }
  }

  void add(String name, long size, InputStream content) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    entry.setSize(size);
    entry.setModTime(FileTime.from(FileEntriesLayer.DEFAULT_MODIFICATION_TIME));
    out.putArchiveEntry(entry);
    sums.put(name, copy(content, out));
    out.closeArchiveEntry();
  }

  /** Of the members so far, by name. */
  Map<String, String> sums() {
    return new LinkedHashMap<>(sums);
  }

  private static String copy(InputStream in, OutputStream out) throws IOException {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      in.transferTo(new DigestOutputStream(out, digest));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
