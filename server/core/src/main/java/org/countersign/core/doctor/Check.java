package org.countersign.core.doctor;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * One finding of the doctor.
 *
 * @param remedy what to do, unless it passes or the detail says so itself
 */
public record Check(
    String name,
    Outcome outcome,
    String detail,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String remedy) {
  /** A failure stands in the way of work; a warning does not. */
  public enum Outcome implements Named {
    PASS,
    WARN,
    FAIL,
    /** It could not be tried, so it is not known to hold. */
    NOT_DEMONSTRATED
  }

  public Check(String name, Outcome outcome, String detail) {
    this(name, outcome, detail, null);
  }

  public static Check pass(String name, String detail) {
    return new Check(name, Outcome.PASS, detail);
  }

  public static Check warn(String name, String detail, String remedy) {
    return new Check(name, Outcome.WARN, detail, remedy);
  }

  public static Check fail(String name, String detail, String remedy) {
    return new Check(name, Outcome.FAIL, detail, remedy);
  }

  public static Check notDemonstrated(String name, String detail, String remedy) {
    return new Check(name, Outcome.NOT_DEMONSTRATED, detail, remedy);
  }
}
