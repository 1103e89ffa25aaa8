package org.countersign.core.team;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** The numbers of the team file: counts, money, durations and sizes. */
final class Quantities {
  private static final Pattern WHOLE = Pattern.compile("\\d{1,15}|\\d{1,3}(?:_\\d{3}){1,4}");
  private static final Pattern MONEY = Pattern.compile("\\d{1,9}(?:\\.\\d{1,6})?|\\.\\d{1,6}");
  private static final Pattern DURATION =
      Pattern.compile(
          "(?:(\\d{1,6}) ?h(?:ours?)? ?)?(?:(\\d{1,6}) ?m(?:in(?:ute)?s?)? ?)?"
              + "(?:(\\d{1,6}) ?s(?:ec(?:ond)?s?)?)?",
          Pattern.CASE_INSENSITIVE);
  private static final Duration LONGEST = Duration.ofDays(7);
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,12}(?:\\.\\d{1,2})?) ?(?:([kmgt])(ib?|b)|b)");
  private static final BigDecimal LARGEST = BigDecimal.valueOf(1L << 50);

  private Quantities() {}

  static long tokens(Value value) {
    if (!WHOLE.matcher(value.text()).matches()) {
      throw not(value, "a whole number", "Write digits alone, such as 2000000.");
    }
    return Long.parseLong(value.text().replace("_", ""));
  }

  static int count(Value value) {
    long count = WHOLE.matcher(value.text()).matches() ? tokens(value) : 0;
    if (count < 1 || count > 1_000_000) {
      throw not(value, "a whole number from 1 to 1000000", "Write digits alone, such as 100.");
    }
    return (int) count;
  }

  /** Without trailing zeros, so that 3 and 3.00 give the same policy. */
  static BigDecimal money(Value value) {
    if (!MONEY.matcher(value.text()).matches()) {
      throw not(
          value,
          "an amount",
          "Write a number such as 2.50: no currency, and at most six decimals.");
    }
    BigDecimal amount = new BigDecimal(value.text()).stripTrailingZeros();
    return amount.scale() < 0 ? amount.setScale(0) : amount;
  }

  static Duration duration(Value value) {
    Matcher parts = DURATION.matcher(value.text());
    Duration duration =
        parts.matches()
            ? Duration.ofHours(part(parts, 1))
                .plusMinutes(part(parts, 2))
                .plusSeconds(part(parts, 3))
            : Duration.ZERO;
    if (duration.isZero() || duration.compareTo(LONGEST) > 0) {
      throw not(
          value,
          "a duration from 1s to " + spell(LONGEST),
          "Write it with a unit, such as 90s, 20m or 1h30m.");
    }
    return duration;
  }

  static long size(Value value) {
    Matcher parts = SIZE.matcher(value.text().toLowerCase(Locale.ROOT));
    BigDecimal bytes = parts.matches() ? new BigDecimal(parts.group(1)) : BigDecimal.ZERO;
    if (bytes.signum() > 0 && parts.group(2) != null) {
      BigDecimal base = BigDecimal.valueOf(parts.group(3).equals("b") ? 1000 : 1024);
      bytes = bytes.multiply(base.pow(1 + "kmgt".indexOf(parts.group(2))));
    }
    if (bytes.compareTo(BigDecimal.ONE) < 0 || bytes.compareTo(LARGEST) > 0) {
      throw not(value, "a size", "Write it with a unit, such as 256MiB or 4GiB.");
    }
    return bytes.longValue();
  }

  static String spell(Duration duration) {
    return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }

  private static long part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
  }

  private static Refusal not(Value value, String wanted, String remedy) {
    return value.bad("needs %s, not %s".formatted(wanted, Printable.quoted(value.text())), remedy);
  }
}
