package org.countersign.core.scan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Finds the literals of all checks with one table look-up for each byte (Aho and Corasick).
 *
 * <p>While it is built, a boundary mark follows each character that is no letter or digit, and
 * precedes each literal that must start a word. So a short word inside a longer one costs nothing.
 */
final class Triggers {
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyz0 _-.:/\\<%";
  private static final int LAST_ALPHANUMERIC = ALPHABET.indexOf('0') + 1;
  private static final int BOUNDARY = ALPHABET.length() + 1;

  /** A word also starts after a line feed in a JSON string, or an equals sign in a URL. */
  private static final List<String> ESCAPES =
      List.of("\\n", "\\r", "\\t", "%00", "%0a", "%0c", "%0d", "%0f");

  private static final int WIDTH = 64;
  private static final int LONGEST = 16;
  private static final byte[] LETTER = letters();

  private record Hit(Check check, int length) {}

  /** By state and letter. A state where literals end is negated. */
  private final short[] next;

  private final Hit[][] hits;

  /** The state at the start of a word. */
  final int start;

  Triggers(List<Check> wanted) {
    List<Check> checks = new ArrayList<>(wanted);
    for (String escape : ESCAPES) {
      checks.add(Check.anywhere(escape, (window, at) -> wordAt(window, at + escape.length())));
    }
    List<int[]> rows = new ArrayList<>();
    List<List<Hit>> ending = new ArrayList<>();
    rows.add(new int[WIDTH]);
    ending.add(new ArrayList<>());
    for (Check check : checks) {
      for (String literal : check.literals()) {
        int state = 0;
        for (int letter : spelling(literal, check.wordStart())) {
          int[] row = rows.get(state);
          if (row[letter] == 0) {
            row[letter] = rows.size();
            rows.add(new int[WIDTH]);
            ending.add(new ArrayList<>());
          }
          state = row[letter];
        }
        ending.get(state).add(new Hit(check, literal.length()));
      }
    }
    link(rows, ending);
    hits = ending.stream().map(list -> list.toArray(Hit[]::new)).toArray(Hit[][]::new);
    next = new short[rows.size() * WIDTH];
    for (int i = 0; i < next.length; i++) {
      int state = rows.get(i / WIDTH)[i % WIDTH];
      if (!isAlphanumeric(i % WIDTH)) {
        state = rows.get(state)[BOUNDARY];
      }
      next[i] = (short) (hits[state].length == 0 ? state : -state);
    }
    start = rows.getFirst()[BOUNDARY];
  }

  private static boolean isAlphanumeric(int letter) {
    return letter > 0 && letter <= LAST_ALPHANUMERIC;
  }

  private static List<Integer> spelling(String literal, boolean wordStart) {
    List<Integer> letters = new ArrayList<>(wordStart ? List.of(BOUNDARY) : List.of());
    for (int i = 0; i < literal.length(); i++) {
      int letter = LETTER[literal.charAt(i)];
      letters.add(letter);
      if (!isAlphanumeric(letter)) {
        letters.add(BOUNDARY);
      }
    }
    return letters;
  }

  private static byte[] letters() {
    byte[] letters = new byte[128];
    for (int c = 0; c < letters.length; c++) {
      int like = Character.isDigit(c) ? '0' : Character.isWhitespace(c) ? ' ' : c;
      letters[c] = (byte) (ALPHABET.indexOf(Character.toLowerCase(like)) + 1);
    }
    return letters;
  }

  /** Gives each state the steps and the hits of its longest suffix that is a state too. */
  private static void link(List<int[]> rows, List<List<Hit>> ending) {
    int[] suffix = new int[rows.size()];
    Queue<Integer> queue = new ArrayDeque<>(List.of(0));
    while (!queue.isEmpty()) {
      int state = queue.remove();
      int[] row = rows.get(state);
      int[] shorter = state == 0 ? new int[WIDTH] : rows.get(suffix[state]);
      for (int letter = 0; letter < WIDTH; letter++) {
        int child = row[letter];
        if (child == 0) {
          row[letter] = shorter[letter];
        } else {
          suffix[child] = shorter[letter];
          ending.get(child).addAll(ending.get(shorter[letter]));
          queue.add(child);
        }
      }
    }
  }

  /** Runs the checks whose literals end in this part, and returns the state to go on from. */
  int search(Window window, int from, int to, int before) {
    int state = before;
    int at = from;
    while (at < to) {
      long stop = run(window.bytes, at, to, state);
      at = (int) (stop >> 32);
      state = Math.abs((int) stop);
      for (Hit hit : hits[state]) {
        hit.check().look().at(window, at - hit.length());
      }
    }
    return state;
  }

  /** The hot loop, kept apart so that it is compiled alone. Returns its end and its state. */
  private long run(byte[] bytes, int from, int to, int before) {
    short[] table = next;
    int state = before;
    int at = from;
    while (at < to && state >= 0) {
      state = table[state * WIDTH + LETTER[bytes[at++] & 0x7F]];
    }
    return ((long) at << 32) | Integer.toUnsignedLong(state);
  }

  private void wordAt(Window window, int from) {
    int state = start;
    for (int at = from; at < from + LONGEST && state != 0; at++) {
      state = Math.abs(next[state * WIDTH + LETTER[window.charAt(at)]]);
      for (Hit hit : hits[state]) {
        if (hit.check().wordStart() && hit.length() == at + 1 - from) {
          hit.check().look().at(window, from);
        }
      }
    }
  }
}
