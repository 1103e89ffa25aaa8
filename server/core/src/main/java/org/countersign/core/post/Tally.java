package org.countersign.core.post;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What became of the lines of a file or a pull.
 *
 * @param held the names of those that now wait for a person
 * @param handled receipts, and the server's other own kinds
 * @param refusals the first of the refusals
 */
public record Tally(
    List<String> held, int handled, int doubled, int refused, List<Refused> refusals) {
  private static final int MOST_TOLD = 100;

  /** {@code line} counts the envelopes from 1. */
  public record Refused(int line, String code, String reason) {}

  public static Tally of(List<Arrival> arrivals) {
    List<String> held = new ArrayList<>();
    List<Refused> refusals = new ArrayList<>();
    int handled = 0;
    int doubled = 0;
    for (int i = 0; i < arrivals.size(); i++) {
      Arrival each = arrivals.get(i);
      switch (each.outcome()) {
        case HELD -> held.add(Objects.requireNonNull(each.name()));
        case HANDLED -> handled++;
        case DOUBLED -> doubled++;
        case REFUSED ->
            refusals.add(
                new Refused(
                    i + 1,
                    Objects.requireNonNull(each.code()),
                    Objects.requireNonNull(each.reason())));
      }
    }
    return new Tally(
        held, handled, doubled, refusals.size(), refusals.stream().limit(MOST_TOLD).toList());
  }
}
