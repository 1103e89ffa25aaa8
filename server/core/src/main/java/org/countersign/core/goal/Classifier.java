package org.countersign.core.goal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.countersign.core.text.Printable;

/**
 * Proposes one brief or a goal, by plain signs in the text. It asks no model, so it costs nothing
 * and gives the same answer each time.
 */
public final class Classifier {
  private static final int POINTS_FOR_A_GOAL = 2;
  private static final int MANY_ITEMS = 5;
  private static final int MANY_AREAS = 3;
  private static final int MANY_WORDS = 300;

  private static final Pattern ITEM = Pattern.compile("(?m)^\\h*+(?:[-*+•]|\\d{1,3}[.)])\\h++\\S");
  // A folder with a glob or a file in it, so that "and/or" is none.
  private static final Pattern AREA =
      Pattern.compile("(?<![\\w./:-])([\\w-]++)/(?=[\\w/-]*+(?:\\*|\\.\\w))");
  private static final Pattern BROAD =
      words(
          "migrate|rewrite|redesign|overhaul|rearchitect|from scratch|end.to.end|across all|new (?:service|product|application)"
              + "|migrieren|neu schreiben|von grund auf|migrer|réécrire|refonte|migrare|riscrivere|da zero");
  private static final Pattern STAGES =
      words(
          "then|afterwards|after that|finally|in parallel|(?:phase|stage|milestone)s?"
              + "|danach|anschließend|zuletzt|ensuite|puis|enfin|poi|infine");
  private static final Pattern SMALL = words("typo|bump|one.liner?|tippfehler|coquille|refuso");

  private Classifier() {}

  public static Sizing classify(String text) {
    List<String> reasons = new ArrayList<>();
    int points = 0;
    long items = ITEM.matcher(text).results().count();
    if (items >= MANY_ITEMS) {
      points += items >= 2 * MANY_ITEMS ? 2 : 1;
      reasons.add("It lists %d points.".formatted(items));
    }
    List<String> areas = found(AREA, text);
    if (areas.size() >= MANY_AREAS) {
      points++;
      reasons.add("It reaches into several folders: %s.".formatted(some(areas)));
    }
    List<String> broad = found(BROAD, text);
    if (!broad.isEmpty()) {
      points += Math.min(2, broad.size());
      reasons.add("It speaks of broad work: %s.".formatted(some(broad)));
    }
    List<String> stages = found(STAGES, text);
    if (!stages.isEmpty()) {
      points += Math.min(2, stages.size());
      reasons.add("It speaks of several stages: %s.".formatted(some(stages)));
    }
    int length = text.strip().split("\\s++", -1).length;
    if (length >= MANY_WORDS) {
      points++;
      reasons.add("It has %d words.".formatted(length));
    }
    List<String> small = found(SMALL, text);
    if (!small.isEmpty()) {
      points--;
      reasons.add("It speaks of a small change: %s.".formatted(some(small)));
    }
    if (points >= POINTS_FOR_A_GOAL) {
      return new Sizing(Sizing.Size.GOAL, List.copyOf(reasons));
    }
    reasons.add(
        reasons.isEmpty()
            ? "Nothing in it points to several tasks."
            : "That is too little to call for several tasks.");
    return new Sizing(Sizing.Size.BRIEF, List.copyOf(reasons));
  }

  private static Pattern words(String alternatives) {
    return Pattern.compile("(?iu)(?<![\\p{L}/-])(" + alternatives + ")(?![\\p{L}/-])");
  }

  private static List<String> found(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group(1).toLowerCase(Locale.ROOT))
        .distinct()
        .toList();
  }

  private static String some(List<String> words) {
    return Printable.clip(String.join(", ", words), 120);
  }
}
