package org.countersign.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Reads the kernel's small text files, which may be absent or vanish at any moment. */
final class Proc {
  private Proc() {}

  /** Empty if the file cannot be read. */
  static String text(Path file) {
    // A sysctl answers only the first read, so that read must be a large one.
    try (InputStream in = Files.newInputStream(file)) {
      byte[] first = in.readNBytes(8192);
      return (new String(first, ISO_8859_1) + new String(in.readAllBytes(), ISO_8859_1)).strip();
    } catch (IOException e) {
      return "";
    }
  }

  /** The number that follows {@code name} at the start of a line. */
  static OptionalLong number(String text, String name) {
    return text.lines()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(name.length()).strip().split("\\s+", 2)[0])
        .filter(word -> word.matches("\\d{1,18}"))
        .mapToLong(Long::parseLong)
        .findFirst();
  }
}
