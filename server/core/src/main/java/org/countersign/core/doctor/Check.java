package org.countersign.core.doctor;

import org.countersign.core.Named;

/** One finding of the doctor. Unless it passes, the detail says what to do. */
public record Check(String name, Outcome outcome, String detail) {
  /** A failure stands in the way of work; a warning does not. */
  public enum Outcome implements Named {
    PASS,
    WARN,
    FAIL
  }
}
