package org.countersign.core.scan;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Long runs of base64's characters: either text to be scanned in turn, or a random value. */
final class Runs {
  private static final int SHORTEST = 24;
  private static final int LONGEST_RANDOM = 128;
  private static final int WRAPPED = 60;
  private static final int DEEPEST = 2;

  /** A long run is decoded in pieces that overlap by half. */
  private static final int PIECE = 8 * 1024;

  private static final byte[] VALUE = values();
  private static final Pattern DIGEST =
      Pattern.compile("(?i)sha\\d{1,3}|h1:|integrity|checksum|digest|hash|base64,|ssh-|://\\S*$");

  private final int depth;

  /** The offset in the whole text from which the search goes on. */
  private long next;

  private boolean continued;

  Runs(int depth) {
    this.depth = depth;
  }

  private static byte[] values() {
    String alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + "abcdefghijklmnopqrstuvwxyz" + "0123456789+/";
    byte[] values = new byte[128];
    for (int c = 0; c < values.length; c++) {
      values[c] = (byte) alphabet.indexOf(c == '-' ? '+' : c == '_' ? '/' : c);
    }
    return values;
  }

  /** Looks at the runs that begin before this place. */
  void search(Window window, int to) {
    int start = (int) (next - window.offset(0));
    while (start < to) {
      int run = nextRun(window.bytes, start, Math.min(window.length(), to + SHORTEST - 1));
      continued &= run == start;
      start = run < to && run + SHORTEST <= window.length() ? look(window, run) : Math.max(run, to);
    }
    next = window.offset(start);
  }

  /** Where the first long run begins, or else the short one at the end. */
  private static int nextRun(byte[] bytes, int from, int to) {
    int start = from;
    while (true) {
      // Read backwards from where a run would end, most bytes are never looked at.
      int at = Math.min(start + SHORTEST, to);
      while (at > start && VALUE[bytes[at - 1] & 0x7F] >= 0) {
        at--;
      }
      if (at <= start) {
        return start;
      }
      start = at;
    }
  }

  /** Returns where to go on. */
  private int look(Window window, int start) {
    int end = start;
    int line = start;
    int firstEnd = start;
    int middle = start;
    int count = 0;
    while (count < PIECE) {
      if (isDigit(window, end)) {
        end++;
        if (++count == PIECE / 2) {
          middle = end;
        }
      } else {
        int below =
            end - line >= WRAPPED || (continued && line == start)
                ? nextLine(window, end, count)
                : -1;
        if (below < 0) {
          break;
        }
        firstEnd = line == start ? end : firstEnd;
        line = below;
        end = below;
      }
    }
    boolean text = depth < DEEPEST && decode(window, start, end, count);
    firstEnd = line == start ? end : firstEnd;
    // A long or wrapped block is data, such as a certificate. A word on the next line is no wrap.
    if (!text && !continued && end - firstEnd < SHORTEST && firstEnd - start <= LONGEST_RANDOM) {
      judge(window, start, firstEnd);
    }
    continued = count == PIECE;
    return continued ? middle : end;
  }

  private static boolean isDigit(Window window, int at) {
    return VALUE[window.charAt(at)] >= 0;
  }

  /** Where wrapped base64 goes on, or -1. Its indentation is bounded, to stay within reach. */
  private static int nextLine(Window window, int end, int count) {
    if (window.charAt(end) != '\n' || count % 4 != 0) {
      return -1;
    }
    int at = end + 1;
    while (at < end + WRAPPED / 2 && window.charAt(at) == ' ') {
      at++;
    }
    return isDigit(window, at) ? at : -1;
  }

  /** Scans what the run says, as far as that is text. Returns whether it was. */
  private boolean decode(Window window, int start, int end, int count) {
    byte[] decoded = new byte[Math.min(count, SHORTEST)];
    int length = 0;
    int foreign = 0;
    int bits = 0;
    int held = 0;
    for (int at = start; at < end && foreign <= 3 + length / 4; at++) {
      if (!isDigit(window, at)) {
        continue;
      }
      bits = (bits << 6) | VALUE[window.charAt(at)];
      held += 6;
      if (held >= 8) {
        held -= 8;
        byte b = (byte) (bits >> held);
        if (b >= 0 && b < ' ' && !Character.isWhitespace(b)) {
          break;
        }
        foreign += b < 0 ? 1 : 0;
        if (length == decoded.length) {
          decoded = Arrays.copyOf(decoded, count);
        }
        decoded[length++] = b;
      }
    }
    if (length < SHORTEST * 3 / 4) {
      return false;
    }
    Set<List<Object>> reported = new HashSet<>();
    Window.Sink outward =
        (rule, severity, _, _, _) -> {
          if (rule.kind != Rule.Kind.GUESS && reported.add(List.of(rule, severity))) {
            window.report(rule, severity, start, end);
          }
        };
    Window inner = new Window(Format.TEXT, outward);
    new Folding(inner, (_, _, _, _) -> {}, false, true).fold(decoded, length, true);
    new Pass(inner, false, depth + 1).advance(true);
    return foreign == 0;
  }

  private static void judge(Window window, int start, int end) {
    if (Values.isRandom(window, start, end, 4.2)
        && !window.follows(DIGEST, start + 7, 100)
        && window.subSequence(start, end).chars().anyMatch(Character::isDigit)) {
      window.report(Rule.HIGH_ENTROPY, Severity.MEDIUM, start, end);
    }
  }
}
