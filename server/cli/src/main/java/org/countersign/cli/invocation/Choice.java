package org.countersign.cli.invocation;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;

/** Reads one of a fixed set of words. */
public final class Choice {
  private Choice() {}

  /** {@code what} names one of them, such as "a state". */
  public static <E extends Enum<E> & Named> E of(Class<E> type, String word, String what) {
    return Named.parse(type, word.strip())
        .orElseThrow(() ->
            Refusal.badInput(
                "usage",
                "`%s` is not %s.".formatted(word, what),
                "Use one of %s."
                    .formatted(
                        Stream.of(type.getEnumConstants())
                            .map(Named::word)
                            .collect(Collectors.joining(", ")))));
  }
}
