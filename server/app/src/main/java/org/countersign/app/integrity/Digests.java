package org.countersign.app.integrity;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.integrity.FoundParts;

/** Collects the parts' digests. */
final class Digests {
  static final String SHA_256 = "sha256:";

  interface Source {
    String digest() throws IOException;
  }

  private final SortedMap<String, String> digests = new TreeMap<>();
  private final Set<String> unreadable = new TreeSet<>();

  void add(String part, Source source) {
    try {
      digests.put(part, source.digest());
    } catch (IOException | UncheckedIOException | Refusal e) {
      unreadable(part);
    }
  }

  void unreadable(String part) {
    unreadable.add(part);
  }

  /** A part for each file below the folder. No file can hide behind another that is named alike. */
  void ofEach(String kind, Path folder, UnaryOperator<String> naming) {
    try {
      for (Path file : files(folder)) {
        String part = kind + "/" + naming.apply(folder.relativize(file).toString());
        while (digests.containsKey(part) || unreadable.contains(part)) {
          part += "+";
        }
        add(part, () -> of(file));
      }
    } catch (IOException | UncheckedIOException e) {
      unreadable(kind);
    }
  }

  FoundParts at(Instant time) {
    return new FoundParts(time, digests, unreadable);
  }

  /** Over the names and contents of the chosen files below the folder. */
  static String ofTree(Path folder, Predicate<Path> chosen) throws IOException {
    StringBuilder list = new StringBuilder();
    for (Path file : files(folder).stream().filter(chosen).toList()) {
      list.append(of(file)).append(folder.relativize(file)).append('\0');
    }
    return SHA_256 + Sha256.hex(list.toString());
  }

  static String of(byte[] bytes) {
    return SHA_256 + Sha256.hex(bytes);
  }

  private static String of(Path file) throws IOException {
    // A pipe would never end.
    if (!Files.isRegularFile(file)) {
      throw new IOException(file + " is no plain file.");
    }
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(file), Sha256.running())) {
      in.transferTo(OutputStream.nullOutputStream());
      return SHA_256 + HexFormat.of().formatHex(in.getMessageDigest().digest());
    }
  }

  /** A link to a folder is not followed, and so counts as a file that cannot be read. */
  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
          .sorted()
          .toList();
    }
  }
}
