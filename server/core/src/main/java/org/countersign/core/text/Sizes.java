package org.countersign.core.text;

import java.util.List;
import java.util.Locale;

/** Spells numbers of bytes. */
public final class Sizes {
  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private Sizes() {}

  /** As the team file takes it, in the largest unit that loses nothing. */
  public static String exact(long bytes) {
    int unit = Math.min(Long.numberOfTrailingZeros(bytes) / 10, UNITS.size() - 1);
    return bytes == 0 ? "none" : (bytes >> (10 * unit)) + UNITS.get(unit);
  }

  /** Such as "1.5 MiB". */
  public static String rounded(long bytes) {
    int unit = Math.min((63 - Long.numberOfLeadingZeros(bytes | 1)) / 10, UNITS.size() - 1);
    String amount = String.format(Locale.ROOT, "%.1f", bytes / (double) (1L << (10 * unit)));
    return amount.replaceFirst("\\.0$", "") + " " + UNITS.get(unit);
  }
}
