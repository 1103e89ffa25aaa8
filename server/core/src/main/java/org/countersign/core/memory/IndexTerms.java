package org.countersign.core.memory;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;

/** The terms that items are filed under. All but words begin with a sign that no word holds. */
public final class IndexTerms {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*+");
  private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern MARKS = Pattern.compile("\\p{M}+");
  private static final Pattern ID =
      Pattern.compile("(?i)(?<![\\p{L}\\p{N}])(T|K|DEC)-0*([0-9]{1,9})(?![\\p{L}\\p{N}])");
  private static final int LONGEST_WORD = 64;
  private static final int LONGEST_PLACE = 300;
  private static final int MOST_IDS = 100;

  private IndexTerms() {}

  /** In lower case, and in the order of their first use. */
  public static Set<String> words(String text) {
    return lowered(split(text));
  }

  /** Also the parts of a name such as OrderList. */
  public static Set<String> wordsAndParts(String text) {
    return lowered(
        split(text)
            .mapMulti((word, each) -> {
              each.accept(word);
              if (!word.equals(word.toLowerCase(Locale.ROOT))) {
                HUMP.splitAsStream(word).forEach(each);
              }
            }));
  }

  /** Without accents, so that a word is found from any keyboard. */
  public static String plain(String word) {
    return isAscii(word)
        ? word
        : MARKS
            .matcher(Normalizer.normalize(word, Normalizer.Form.NFD))
            .replaceAll("")
            .replace("ß", "ss")
            .replace("œ", "oe")
            .replace("æ", "ae");
  }

  /** The ids of tasks, pages and decisions that a text names. */
  public static List<String> ids(String text) {
    return ID.matcher(text)
        .results()
        .map(id -> id.group(1).toUpperCase(Locale.ROOT) + "-" + id.group(2))
        .distinct()
        .limit(MOST_IDS)
        .toList();
  }

  public static String withoutIds(String text) {
    return ID.matcher(text).replaceAll(" ");
  }

  public static String inTitle(String term) {
    return "^" + term;
  }

  public static String named(String id) {
    return "#" + id;
  }

  public static String linkingTo(String id) {
    return ">" + id;
  }

  public static String of(Item.Kind kind) {
    return "@kind " + kind.word();
  }

  public static String of(DataClass dataClass) {
    return "@class " + dataClass.word();
  }

  public static String ofRepository(String repository) {
    return "@repository " + repository;
  }

  /** All of an item's terms but its words. */
  public static Set<String> factsOf(Item item) {
    Set<String> terms =
        new HashSet<>(List.of(named(item.id()), of(item.kind()), of(item.dataClass())));
    if (item.repository() != null) {
      terms.add(ofRepository(item.repository()));
    }
    item.links().forEach(id -> terms.add(linkingTo(id)));
    for (String path : item.paths()) {
      List<String> way = wayTo(path);
      // A page about everything is meant so. A brief that may change everything says nothing.
      if (way.size() > 1 || item.kind() == Item.Kind.PAGE) {
        terms.add("=" + way.getLast());
      }
      way.stream().skip(1).forEach(place -> terms.add("<" + place));
    }
    return terms;
  }

  /** The terms of the items that lie within this file or glob, or in whose folder it lies. */
  public static List<String> meeting(String path) {
    List<String> way = wayTo(path);
    return Stream.concat(way.stream().map(place -> "=" + place), Stream.of("<" + way.getLast()))
        .toList();
  }

  /** The root, and each place from there down to the last that has no wildcard. */
  private static List<String> wayTo(String path) {
    List<String> way = new ArrayList<>(List.of(""));
    for (String name : Printable.line(path).split("/", -1)) {
      String place = way.getLast() + "/" + name;
      if (name.isEmpty()
          || name.contains("*")
          || name.contains("?")
          || place.length() > LONGEST_PLACE) {
        break;
      }
      way.add(place);
    }
    return way;
  }

  private static boolean isAscii(String word) {
    for (int at = 0; at < word.length(); at++) {
      if (word.charAt(at) > 127) {
        return false;
      }
    }
    return true;
  }

  private static Stream<String> split(String text) {
    return WORD.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
        .results()
        .map(MatchResult::group);
  }

  private static Set<String> lowered(Stream<String> words) {
    return words
        .filter(word -> word.length() <= LONGEST_WORD)
        .map(word -> word.toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
