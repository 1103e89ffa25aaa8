package org.countersign.runner;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Limits as people read them. */
public final class Amounts {
  private static final List<String> UNITS = List.of("bytes", "KiB", "MiB", "GiB", "TiB");

  private Amounts() {}

  public static String bytes(long bytes) {
    int unit = 0;
    while (unit < UNITS.size() - 1 && bytes >= 1L << (10 * (unit + 1))) {
      unit++;
    }
    BigDecimal amount =
        BigDecimal.valueOf(bytes)
            .divide(BigDecimal.valueOf(1L << (10 * unit)), 1, RoundingMode.DOWN);
    return amount.stripTrailingZeros().toPlainString() + " " + UNITS.get(unit);
  }

  /** Such as 1h30m. */
  public static String time(Duration time) {
    return time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
