package org.countersign.core.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that a slip of the finger was meant to be. */
public final class Spelling {
  private static final int LONG_WORD = 8;

  private Spelling() {}

  /** The known word that is one slip away, or two for a long word. Letter case is no slip. */
  public static Optional<String> closest(String typed, Collection<String> known) {
    return known.stream()
        .filter(word -> Math.abs(word.length() - typed.length()) <= slipsAllowed(word))
        .filter(word -> slips(typed, word) <= slipsAllowed(word))
        .min(Comparator.comparingInt(word -> slips(typed, word)));
  }

  /** A remedy: the likely word if there is one, and all the known ones. */
  public static String advice(String typed, Collection<String> known) {
    return closest(typed, known).map("Did you mean \"%s\"? "::formatted).orElse("")
        + "Use one of: %s.".formatted(String.join(", ", known));
  }

  private static int slipsAllowed(String word) {
    return word.length() >= LONG_WORD ? 2 : 1;
  }

  // The optimal string alignment distance: two swapped letters are one slip.
  private static int slips(String typed, String word) {
    String a = typed.toLowerCase(Locale.ROOT);
    String b = word.toLowerCase(Locale.ROOT);
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
