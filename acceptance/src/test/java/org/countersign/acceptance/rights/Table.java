package org.countersign.acceptance.rights;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;

/** A file that says who may use what. */
record Table(Path file, Map<String, Table.Line> lines) {
  static final Line FOR_READERS = new Line(Role.meantBy("readers"), "");

  /** {@code input} is a body, a query with its question mark, or empty. */
  record Line(Set<Role> allowed, String input) {}

  static Table read(String name) {
    Path file = Path.of("acceptance/src/test/resources/org/countersign/acceptance/rights", name);
    Map<String, Line> lines = new HashMap<>();
    try {
      for (String line : Files.readAllLines(Installation.CHECKOUT.resolve(file))) {
        if (!line.isBlank() && !line.startsWith("#")) {
          String[] cells = line.split(" +\\| +", 3);
          Set<Role> allowed =
              Stream.of(cells[1].split(" +", -1))
                  .flatMap(word -> Role.meantBy(word).stream())
                  .collect(Collectors.toSet());
          lines.put(cells[0], new Line(allowed, cells.length > 2 ? cells[2] : ""));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Table(file, lines);
  }

  /** What to do about something that has no line. */
  String advice(String key, String what) {
    return "%s is new. Add the line '%s | WHO' to %s, whose head explains it."
        .formatted(what, key, file);
  }
}
