package org.countersign.core.language;

import java.math.BigDecimal;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One language's sentences, by their English. What it lacks stays English. */
public final class Catalogue {
  private static final int LONGEST_SENTENCE = 2000;
  private static final int DEEPEST = 3;

  /** A template with less that is fixed could fit anybody's words by chance. */
  private static final int TELLING = 16;

  private static final Pattern GROUPED = Pattern.compile("[0-9]{1,3}(?:,[0-9]{3}){1,5}");

  private record Entry(Template english, String translation) {}

  private final Locale locale;
  private final Map<String, String> byKey;
  private final List<Entry> withGaps;

  public Catalogue(Locale locale, Map<String, String> byKey) {
    this(
        locale,
        Map.copyOf(byKey),
        byKey.entrySet().stream()
            .map(entry -> new Entry(Template.parse(entry.getKey()), entry.getValue()))
            .filter(entry -> entry.english().gaps() > 0)
            .sorted(
                Comparator.comparingInt((Entry entry) -> -entry.english().weight())
                    .thenComparing(entry -> entry.english().key()))
            .toList());
  }

  private Catalogue(Locale locale, Map<String, String> byKey, List<Entry> withGaps) {
    this.locale = locale;
    this.byKey = byKey;
    this.withGaps = withGaps;
  }

  /** The same sentences, with the figures of a region such as Switzerland. */
  public Catalogue in(Locale region) {
    return new Catalogue(region, byKey, withGaps);
  }

  /** Translates a pattern of {@link String#format}. Its values are never translated. */
  public String say(String pattern, @Nullable Object... values) {
    Iterator<String> next =
        Stream.of(values)
            .map(value -> value instanceof Number number ? number(number) : String.valueOf(value))
            .iterator();
    StringBuilder said = new StringBuilder();
    for (String sentence :
        Template.sentences(values.length == 0 ? pattern : Template.withGaps(pattern))) {
      Template template = Template.ofGaps(sentence);
      String translation = byKey.get(template.key());
      List<String> own =
          Stream.generate(() -> next.hasNext() ? next.next() : "").limit(template.gaps()).toList();
      said.append(
          own.isEmpty()
              ? exact(sentence)
              : Template.fill(translation == null ? template.key() : translation, own));
    }
    return said.toString();
  }

  public String number(Number number) {
    NumberFormat format = NumberFormat.getNumberInstance(locale);
    if (number instanceof BigDecimal exact) {
      format.setMinimumFractionDigits(Math.max(0, exact.scale()));
      format.setMaximumFractionDigits(Math.max(0, exact.scale()));
    }
    return format.format(number);
  }

  /**
   * Translates a text that the server has already put together in English, such as a refusal or a
   * task's stored reason, by finding the template of each sentence.
   */
  public String retell(String english) {
    return byKey.isEmpty()
        ? english
        : Template.sentences(english).stream()
            .map(sentence -> sentence(sentence, 0).orElse(sentence))
            .collect(Collectors.joining());
  }

  private String exact(String sentence) {
    return Template.parse(sentence).gaps() == 0 ? byKey.getOrDefault(sentence, sentence) : sentence;
  }

  private Optional<String> sentence(String text, int depth) {
    if (text.isBlank() || text.length() > LONGEST_SENTENCE || depth > DEEPEST) {
      return Optional.empty();
    }
    String bare = text.strip();
    if (!bare.equals(text)) {
      return sentence(bare, depth).map(told -> text.replace(bare, told));
    }
    return known(text, depth).or(() -> inOtherCase(text, depth)).or(() -> inParts(text, depth));
  }

  private Optional<String> known(String text, int depth) {
    if (byKey.containsKey(text) && Template.parse(text).gaps() == 0) {
      return Optional.of(exact(text));
    }
    for (Entry entry : withGaps) {
      Optional<String> told =
          entry.english().valuesIn(text).flatMap(values -> filled(entry, values, depth));
      if (told.isPresent()) {
        return told;
      }
    }
    return Optional.empty();
  }

  private Optional<String> filled(Entry entry, List<String> values, int depth) {
    List<String> told = new ArrayList<>();
    for (String value : values) {
      // One word is a name or an id, and what is in quotes is somebody's own.
      boolean verbatim = !value.strip().contains(" ") || "'\"`".contains(value.substring(0, 1));
      Optional<String> clause = verbatim ? Optional.of(figure(value)) : sentence(value, depth + 1);
      if (clause.isEmpty() && entry.english().weight() < TELLING) {
        return Optional.empty();
      }
      told.add(clause.orElse(value));
    }
    return Optional.of(Template.fill(entry.translation(), told));
  }

  private String figure(String value) {
    return GROUPED.matcher(value).matches() ? number(Long.valueOf(value.replace(",", ""))) : value;
  }

  /** A clause that was given a capital, to stand as a sentence. */
  private Optional<String> inOtherCase(String text, int depth) {
    String clause = Character.toLowerCase(text.charAt(0)) + text.substring(1);
    return clause.equals(text)
        ? Optional.empty()
        : known(clause, depth + 1)
            .map(told -> Character.toUpperCase(told.charAt(0)) + told.substring(1));
  }

  /** Refusals of files are put together as "FILE:LINE: KEY CLAUSE." */
  private Optional<String> inParts(String text, int depth) {
    int colon = text.indexOf(": ");
    if (colon > 0 && !text.substring(0, colon).contains(" ")) {
      return sentence(text.substring(colon + 2), depth + 1)
          .map(told -> text.substring(0, colon + 2) + told);
    }
    if (!text.endsWith(".") || text.length() == 1) {
      return Optional.empty();
    }
    String clause = text.substring(0, text.length() - 1);
    int space = clause.indexOf(' ') + 1;
    return known(clause, depth)
        .or(() -> inOtherCase(clause, depth))
        .or(() ->
            space == 0
                ? Optional.empty()
                : known(clause.substring(space), depth)
                    .map(told -> clause.substring(0, space) + told))
        .map(told -> told + ".");
  }
}
