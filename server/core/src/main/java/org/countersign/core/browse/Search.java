package org.countersign.core.browse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/**
 * What an entry must have to be listed, as a person types it. An empty part asks for nothing.
 *
 * @param kind a kind, or its first words, as {@code halt} for {@code halt-raised}
 * @param actor part of a person's name, a bot's name, or an actor as entries write it
 * @param chain a chain, or the id of a task
 * @param from a day in UTC, or an instant
 * @param to likewise, and included
 * @param words each must be in the entry's data or texts, in any letter case
 */
public record Search(
    String kind, String actor, String chain, String from, String to, String words) {
  private static final int LONGEST_PART = 200;
  private static final Pattern KIND = Pattern.compile("[a-z0-9-]*");
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Instant EARLIEST = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999Z");

  public Search {
    kind = clean("kind", kind).toLowerCase(Locale.ROOT).replace(' ', '-');
    actor = clean("actor", actor);
    chain = clean("chain", chain);
    from = clean("from", from);
    to = clean("to", to);
    words = clean("words", words);
    if (!KIND.matcher(kind).matches()) {
      throw bad(Printable.quoted(kind) + " cannot be a kind.", "Give one such as halt-raised.");
    }
    if (instant(from, false).isAfter(instant(to, true))) {
      throw bad("The search ends before it starts.", "Swap the two times.");
    }
  }

  /** From the parts by name, as in {@link #parts}. */
  public static Search of(UnaryOperator<String> part) {
    return new Search(
        part.apply("kind"),
        part.apply("actor"),
        part.apply("chain"),
        part.apply("from"),
        part.apply("to"),
        part.apply("words"));
  }

  /** The parts that ask for something, by the names that they have in an address. */
  public Map<String, String> parts() {
    Map<String, String> parts =
        new TreeMap<>(
            Map.of(
                "kind", kind, "actor", actor, "chain", chain, "from", from, "to", to, "words",
                words));
    parts.values().removeIf(String::isEmpty);
    return parts;
  }

  public Instant earliest() {
    return instant(from, false);
  }

  public Instant latest() {
    return instant(to, true);
  }

  /** The same search, with its days taken as those of this zone. */
  public Search in(ZoneId zone) {
    UnaryOperator<String> start =
        day -> LocalDate.parse(day).atStartOfDay(zone).toInstant().toString();
    UnaryOperator<String> end =
        day -> LocalDate.parse(day).atTime(LocalTime.MAX).atZone(zone).toInstant().toString();
    return new Search(
        kind,
        actor,
        chain,
        DAY.matcher(from).matches() ? start.apply(from) : from,
        DAY.matcher(to).matches() ? end.apply(to) : to,
        words);
  }

  /** In lower case. */
  public List<String> eachWord() {
    return Stream.of(words.toLowerCase(Locale.ROOT).split("\\s+", -1))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static Instant instant(String typed, boolean end) {
    if (typed.isEmpty()) {
      return end ? LATEST : EARLIEST;
    }
    try {
      Instant time =
          DAY.matcher(typed).matches()
              ? LocalDate.parse(typed)
                  .atTime(end ? LocalTime.MAX : LocalTime.MIN)
                  .toInstant(ZoneOffset.UTC)
              : OffsetDateTime.parse(typed).toInstant();
      return time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time;
    } catch (DateTimeParseException e) {
      throw bad(
          Printable.quoted(typed) + " is not a day or an instant.",
          "Write it as 2030-01-02, or as 2030-01-02T03:04:05Z.");
    }
  }

  public static String clean(String name, String part) {
    if (part.length() > LONGEST_PART) {
      throw bad(
          "The search's `%s` is longer than %d characters.".formatted(name, LONGEST_PART),
          "Shorten it.");
    }
    return Printable.storable(part.strip());
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-search", reason, remedy);
  }
}
