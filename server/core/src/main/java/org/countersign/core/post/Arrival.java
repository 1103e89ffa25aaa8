package org.countersign.core.post;

import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What became of one line that came in.
 *
 * @param name such as E-7, of an envelope that is for a person
 * @param code of the refusal, and {@code replay} for a doubled one
 */
public record Arrival(
    Outcome outcome, @Nullable String name, @Nullable String code, @Nullable String reason) {

  public enum Outcome implements Named {
    HELD,
    /** It was of one of the server's own kinds, such as a receipt. */
    HANDLED,
    /** It had come before. */
    DOUBLED,
    REFUSED
  }

  public static Arrival refused(Refusal why) {
    return new Arrival(Outcome.REFUSED, null, why.code(), why.getMessage());
  }
}
