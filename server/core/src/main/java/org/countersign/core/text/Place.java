package org.countersign.core.text;

import org.countersign.core.Refusal;

/** A line of a file, counted from 1. Line 0 is the file as a whole. */
public record Place(String file, int line) {
  /** The line that holds the character at this index of the file's text. */
  public static Place at(String file, String text, int index) {
    return new Place(file, 1 + (int) text.chars().limit(index).filter(c -> c == '\n').count());
  }

  /** Bad input at this place. */
  public Refusal refusal(String code, String reason, String remedy) {
    return Refusal.badInput(code, this + ": " + reason, remedy);
  }

  /** The same refusal, naming this place. */
  public Refusal refusal(Refusal cause) {
    return refusal(cause.code(), cause.reason(), cause.remedy());
  }

  @Override
  public String toString() {
    return Printable.line(Printable.clip(file, 300)) + (line == 0 ? "" : ":" + line);
  }
}
