package org.countersign.core.scan;

import static org.countersign.core.scan.Severity.HIGH;
import static org.countersign.core.scan.Severity.LOW;
import static org.countersign.core.scan.Severity.MEDIUM;

/** Judges the characters that folding drops, by their neighbours. */
final class HiddenCharacters {
  private static final int BLACK_FLAG = 0x1F3F4;
  private static final int LONGEST_FLAG = 7;
  private static final int PLAIN = 'a';

  interface Sink {
    void addCharacter(Rule rule, Severity severity, long line, int character);
  }

  private final Window window;
  private final Sink findings;

  private int visible = PLAIN;
  private int invisibleSince;
  private long rightToLeftLine;

  /** The line of an embedding or isolate that the next character may yet explain, or 0. */
  private long undecidedLine;

  HiddenCharacters(Window window, Sink findings) {
    this.window = window;
    this.findings = findings;
  }

  static boolean isInvisible(int c) {
    return switch (c) {
      case 0, 0x034F, 0x115F, 0x1160, 0x3164, 0xFFA0 -> true;
      // Arabic number signs are of the format category, and are printed.
      case 0x0600, 0x0601, 0x0602, 0x0603, 0x0604, 0x0605, 0x06DD -> false;
      default -> isSelector(c) || Character.getType(c) == Character.FORMAT;
    };
  }

  private static boolean isSelector(int c) {
    return (c >= 0xFE00 && c <= 0xFE0F) || (c >= 0xE0100 && c <= 0xE01EF);
  }

  /** ASCII follows, or the end. */
  void plain() {
    decide(HIGH);
    visible = PLAIN;
    invisibleSince = 0;
  }

  void next(int c) {
    if (isInvisible(c)) {
      invisibleSince++;
      judge(c, window.lastLine());
      return;
    }
    byte direction = Character.getDirectionality(c);
    boolean rightToLeft =
        direction == Character.DIRECTIONALITY_RIGHT_TO_LEFT
            || direction == Character.DIRECTIONALITY_RIGHT_TO_LEFT_ARABIC;
    if (rightToLeft) {
      rightToLeftLine = window.lastLine();
    }
    decide(rightToLeft ? MEDIUM : HIGH);
    visible = c;
    invisibleSince = 0;
  }

  private void decide(Severity severity) {
    if (undecidedLine > 0) {
      findings.addCharacter(Rule.BIDI_CONTROL, severity, undecidedLine, 0x202B);
      undecidedLine = 0;
    }
  }

  private void judge(int c, long line) {
    if (c == 0x202D || c == 0x202E) {
      findings.addCharacter(Rule.BIDI_CONTROL, HIGH, line, c);
    } else if (c == 0x202A || c == 0x202B || (c >= 0x2066 && c <= 0x2068)) {
      undecidedLine = line;
      if (rightToLeftLine == line) {
        decide(MEDIUM);
      }
    } else if (c == 0x202C || c == 0x2069 || c == 0x200E || c == 0x200F || c == 0x061C) {
      if (rightToLeftLine != line) {
        findings.addCharacter(Rule.BIDI_CONTROL, LOW, line, c);
      }
    } else if (c >= 0xE0000 && c <= 0xE007F) {
      if (visible != BLACK_FLAG || invisibleSince > LONGEST_FLAG) {
        findings.addCharacter(Rule.INVISIBLE_CHARACTER, HIGH, line, c);
      }
    } else if (!isOrdinary(c)) {
      findings.addCharacter(Rule.INVISIBLE_CHARACTER, c == 0xAD ? LOW : MEDIUM, line, c);
    }
  }

  /** A byte order mark, or what emoji and joined scripts are written with. */
  private boolean isOrdinary(int c) {
    if (c == 0xFEFF) {
      return window.isEmpty();
    }
    if (isSelector(c)) {
      return invisibleSince == 1;
    }
    return (c == 0x200C || c == 0x200D) && visible >= 0x0600 && invisibleSince <= 2;
  }
}
