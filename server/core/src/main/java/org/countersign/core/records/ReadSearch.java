package org.countersign.core.records;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.browse.Search;
import org.countersign.core.records.Read.What;
import org.countersign.core.text.Printable;

/**
 * What a line of the read record must have to be listed. An empty part asks for nothing.
 *
 * @param person part of the reader's name, or their id
 * @param what a word of {@link What}, or {@value #EXPORTS}
 * @param from a day in UTC, or an instant
 * @param to likewise, and included
 */
public record ReadSearch(
    String person, String what, String team, String subject, String from, String to) {
  public static final String EXPORTS = "exports";

  public ReadSearch {
    person = Search.clean("person", person);
    what = Search.clean("what", what);
    team = Search.clean("team", team);
    subject = Search.clean("subject", subject);
    Search period = period(from, to);
    from = period.from();
    to = period.to();
    if (kinds(what).isEmpty()) {
      throw Refusal.badInput(
          "bad-search",
          "%s is nothing that the record has.".formatted(Printable.quoted(what)),
          "Give exports, or one of %s."
              .formatted(
                  Stream.of(What.values()).map(What::word).collect(Collectors.joining(", "))));
    }
  }

  /** From the parts by name, as in {@link #parts}. */
  public static ReadSearch of(UnaryOperator<String> part) {
    return new ReadSearch(
        part.apply("person"),
        part.apply("what"),
        part.apply("team"),
        part.apply("subject"),
        part.apply("from"),
        part.apply("to"));
  }

  /** The parts that ask for something, by the names that they have in an address. */
  public Map<String, String> parts() {
    Map<String, String> parts =
        new TreeMap<>(Map.of("person", person, "what", what, "team", team, "subject", subject));
    parts.putAll(period(from, to).parts());
    parts.values().removeIf(String::isEmpty);
    return parts;
  }

  public List<What> kinds() {
    return kinds(what);
  }

  public Instant earliest() {
    return period(from, to).earliest();
  }

  public Instant latest() {
    return period(from, to).latest();
  }

  /** The same search, with its days taken as those of this zone. */
  public ReadSearch in(ZoneId zone) {
    Search local = period(from, to).in(zone);
    return new ReadSearch(person, what, team, subject, local.from(), local.to());
  }

  private static Search period(String from, String to) {
    return new Search("", "", "", from, to, "");
  }

  private static List<What> kinds(String typed) {
    return Stream.of(What.values())
        .filter(kind ->
            typed.isEmpty()
                || typed.equalsIgnoreCase(kind.word())
                || (typed.equalsIgnoreCase(EXPORTS) && kind.isExport()))
        .toList();
  }
}
