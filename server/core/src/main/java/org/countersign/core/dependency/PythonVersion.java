package org.countersign.core.dependency;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of PEP 440, with the spellings that it normalises. */
final class PythonVersion {
  private static final Pattern SHAPE =
      Pattern.compile(
          "v?(?:(?<epoch>\\d+)!)?(?<release>\\d+(?:\\.\\d+)*)"
              + "(?:[-_.]?(?<phase>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<pre>\\d*))?"
              + "(?:-(?<bare>\\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\\d*))?"
              + "(?:[-_.]?dev[-_.]?(?<dev>\\d*))?"
              + "(?:\\+(?<local>[a-z0-9]+(?:[-_.][a-z0-9]+)*))?");

  private static final Comparator<Matcher> ORDER =
      Comparator.<Matcher, BigInteger>comparing(version -> number(version.group("epoch")))
          .thenComparing(PythonVersion::release, Arrays::compare)
          .thenComparingInt(PythonVersion::phase)
          .thenComparing(version -> number(version.group("pre")))
          .thenComparing(version -> post(version) != null)
          .thenComparing(version -> number(post(version)))
          .thenComparing(version -> version.group("dev") == null)
          .thenComparing(version -> number(version.group("dev")))
          .thenComparing(
              PythonVersion::local,
              (one, other) -> Arrays.compare(one, other, PythonVersion::segment));

  private PythonVersion() {}

  static boolean reads(String version) {
    return matcher(version).matches();
  }

  static int compare(String one, String other) {
    Matcher first = matcher(one);
    Matcher second = matcher(other);
    if (!first.matches() || !second.matches()) {
      throw new IllegalArgumentException("Not a version of PEP 440.");
    }
    return ORDER.compare(first, second);
  }

  private static Matcher matcher(String version) {
    return SHAPE.matcher(version.toLowerCase(Locale.ROOT));
  }

  private static BigInteger[] release(Matcher version) {
    return Stream.of(version.group("release").replaceFirst("(\\.0+)+$", "").split("\\.", -1))
        .map(BigInteger::new)
        .toArray(BigInteger[]::new);
  }

  /** A development release of the final one comes before its alphas. */
  private static int phase(Matcher version) {
    return switch (version.group("phase")) {
      case null -> post(version) == null && version.group("dev") != null ? 0 : 4;
      case "a", "alpha" -> 1;
      case "b", "beta" -> 2;
      default -> 3;
    };
  }

  private static @Nullable String post(Matcher version) {
    return version.group("bare") != null ? version.group("bare") : version.group("post");
  }

  private static String[] local(Matcher version) {
    return version.group("local") == null
        ? new String[0]
        : version.group("local").split("[-_.]", -1);
  }

  private static int segment(String one, String other) {
    boolean number = one.matches("\\d+");
    if (number != other.matches("\\d+")) {
      return number ? 1 : -1;
    }
    return number ? number(one).compareTo(number(other)) : one.compareTo(other);
  }

  private static BigInteger number(@Nullable String digits) {
    return digits == null || digits.isEmpty() ? BigInteger.ZERO : new BigInteger(digits);
  }
}
