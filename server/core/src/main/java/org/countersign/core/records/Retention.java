package org.countersign.core.records;

import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * For how long an organisation keeps each kind.
 *
 * @param held the teams of which nothing is removed, since they have an open halt
 */
public record Retention(List<Period> periods, List<String> held) {
  public static final int MOST_DAYS = 36_500;

  /** What can be given a period. */
  public enum Kind implements Named {
    LOGS,
    PROMPTS,
    CONVERSATIONS,
    ATTACHMENTS,
    GATEWAY,
    ENVELOPES,
    READS;

    /** So that an admin cannot read something and have the line removed the next day. */
    public int fewestDays() {
      return this == READS ? 30 : 1;
    }
  }

  /**
   * One kind's period.
   *
   * @param days null if it is kept for ever
   * @param due how many are older, and go at the next sweep
   */
  public record Period(Kind kind, @Nullable Integer days, long due) {}

  /** Without {@code days}, the kind is kept for ever. */
  public record Wish(Kind kind, @Nullable Integer days) {
    public static final String FOREVER = "forever";

    /** From a number of days, or {@value #FOREVER}. */
    public static Wish parse(Kind kind, String typed) {
      String days = typed.strip();
      if (days.equalsIgnoreCase(FOREVER)) {
        return new Wish(kind, null);
      }
      // No separator is read: 1.000 is a thousand to some, and one to others.
      if (!days.matches("[0-9]{1,9}")) {
        throw Refusal.badInput(
            "bad-value",
            "%s is not a number of days.".formatted(Printable.quoted(typed)),
            "Write it in digits alone, as in 90.");
      }
      return new Wish(kind, Integer.valueOf(days));
    }
  }

  /**
   * Kinds that it leaves out keep their period. One that removes anything needs {@code confirm}.
   */
  public record RetentionChange(List<Wish> periods, @Nullable Boolean confirm) {}

  public Period of(Kind kind) {
    return periods.stream().filter(period -> period.kind() == kind).findFirst().orElseThrow();
  }
}
