package org.countersign.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Looks for all spellings at once, with one step for each byte (Aho and Corasick).
 *
 * <p>It passes over white space and NUL, which covers wrapped lines, hex dumps and UTF-16. It takes
 * capitals for small letters, as host names and hex need, and both base64 alphabets for one.
 */
final class Automaton {
  /** A longer gap ends a match, so that a stream holds back little. */
  private static final int LONGEST_GAP = 256;

  /** Ordinary text hardly gets deeper, so only these states have a table. */
  private static final int TABLED_DEPTH = 2;

  private final State root = new State(0, 0);

  /** The beginning of at least one spelling. */
  private static final class State {
    final int letter;
    final int depth;
    @Nullable State child;
    @Nullable State sibling;
    State fallback = this;
    State @Nullable [] table;

    /** Of the longest spelling that ends here, or 0. */
    int length;

    int secret;

    State(int letter, int depth) {
      this.letter = letter;
      this.depth = depth;
    }

    @Nullable State child(int wanted) {
      State found = child;
      while (found != null && found.letter != wanted) {
        found = found.sibling;
      }
      return found;
    }

    State next(int wanted) {
      for (State state = this; ; state = state.fallback) {
        if (state.table != null) {
          return state.table[wanted];
        }
        State found = state.child(wanted);
        if (found != null) {
          return found;
        }
      }
    }
  }

  /** Takes the spellings of each secret. A match names a secret by its place in this list. */
  Automaton(List<List<String>> secrets) {
    for (int secret = 0; secret < secrets.size(); secret++) {
      for (String spelling : secrets.get(secret)) {
        add(spelling, secret);
      }
    }
    Queue<State> queue = new ArrayDeque<>(List.of(root));
    while (!queue.isEmpty()) {
      link(queue.remove(), queue);
    }
  }

  static boolean isGap(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t' || b == 0;
  }

  private static int letter(byte b) {
    if (b >= 'A' && b <= 'Z') {
      return b + ('a' - 'A');
    }
    return b == '+' ? '-' : b == '/' ? '_' : b & 0xff;
  }

  private void add(String spelling, int secret) {
    State state = root;
    for (byte b : spelling.getBytes(UTF_8)) {
      if (!isGap(b)) {
        State next = state.child(letter(b));
        if (next == null) {
          next = new State(letter(b), state.depth + 1);
          next.sibling = state.child;
          state.child = next;
        }
        state = next;
      }
    }
    state.length = state.depth;
    state.secret = secret;
  }

  /** All shallower states are linked by now. */
  private void link(State state, Queue<State> queue) {
    if (state.length == 0) {
      state.length = state.fallback.length;
      state.secret = state.fallback.secret;
    }
    for (State child = state.child; child != null; child = child.sibling) {
      child.fallback = beyond(state, child.letter);
      queue.add(child);
    }
    if (state.depth <= TABLED_DEPTH) {
      State[] table = new State[256];
      for (int letter = 0; letter < table.length; letter++) {
        State child = state.child(letter);
        table[letter] = child == null ? beyond(state, letter) : child;
      }
      state.table = table;
    }
  }

  private State beyond(State state, int letter) {
    return state.depth == 0 ? root : state.fallback.next(letter);
  }

  Search search() {
    return new Search();
  }

  /** One pass over one stream. Its lengths count no gaps. */
  final class Search {
    private State state = root;
    private int gap;

    /** Reads on to the end of the next match and returns that index, or -1 if there is none. */
    int find(byte[] bytes, int from, int to) {
      for (int i = from; i < to; i++) {
        if (!isGap(bytes[i])) {
          gap = 0;
          state = state.next(letter(bytes[i]));
          if (state.length > 0) {
            return i + 1;
          }
        } else if (++gap > LONGEST_GAP) {
          state = root;
        }
      }
      return -1;
    }

    int secret() {
      return state.secret;
    }

    int length() {
      return state.length;
    }

    /** How many of the last bytes may yet turn out to begin a match. */
    int undecided() {
      State open = state;
      while (open.child == null && open.depth > 0) {
        open = open.fallback;
      }
      return open.depth;
    }
  }
}
