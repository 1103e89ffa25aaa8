package org.countersign.core.guard;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The names under which a run may install a package without asking.
 *
 * @param names in lower case, with hyphens for underscores
 */
public record Plan(SortedSet<String> names) {
  public static final Plan NONE = new Plan(new TreeSet<>());

  /** Every Python environment has them, and brings them up to date first. */
  private static final Set<String> INSTALLERS = Set.of("pip", "setuptools", "wheel");

  private static final Pattern WORD = Pattern.compile("[\\w@][\\w@./:+-]*+");
  private static final Pattern VERSION = Pattern.compile("(?<=.)@(?=[\\w^~.<>=*-]*+$)|[\\[=<>~!]");
  private static final int MOST = 20_000;

  public Plan {
    names = Collections.unmodifiableSortedSet(new TreeSet<>(names));
  }

  /** Takes each word of these texts for a name: what people wrote, and the base's manifests. */
  public static Plan of(List<String> texts) {
    return new Plan(
        texts.stream()
            .flatMap(text -> WORD.matcher(text).results())
            .map(MatchResult::group)
            .filter(word -> word.length() <= 200)
            .map(word -> name(word.replaceFirst("[.:]+$", "")))
            .distinct()
            .limit(MOST)
            .collect(Collectors.toCollection(TreeSet::new)));
  }

  /** Whether it names this package, in any version. */
  boolean covers(String wanted) {
    // A source after the name, as in name@git+https://…, makes it another package.
    String name = wanted.length() > 200 || wanted.contains(":") ? plain(wanted) : name(wanted);
    return INSTALLERS.contains(name) || names.contains(name);
  }

  private static String name(String word) {
    return plain(VERSION.split(word, 2)[0].strip());
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
