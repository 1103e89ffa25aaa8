package org.countersign.core.dependency;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The precedence of Semantic Versioning 2.0.0, section 11. Go's leading "v" is allowed. */
final class SemanticVersion {
  private static final Pattern SHAPE =
      Pattern.compile("v?(\\d+\\.\\d+\\.\\d+)(?:-([0-9A-Za-z.-]+))?(?:\\+[0-9A-Za-z.-]+)?");

  private SemanticVersion() {}

  static boolean reads(String version) {
    return SHAPE.matcher(version).matches();
  }

  static int compare(String one, String other) {
    Matcher first = SHAPE.matcher(one);
    Matcher second = SHAPE.matcher(other);
    if (!first.matches() || !second.matches()) {
      throw new IllegalArgumentException("Not a semantic version.");
    }
    int release = identifiers(first.group(1), second.group(1));
    return release != 0
        ? release
        : Comparator.nullsLast(SemanticVersion::identifiers)
            .compare(first.group(2), second.group(2));
  }

  private static int identifiers(String one, String other) {
    return Arrays.compare(
        one.split("\\.", -1), other.split("\\.", -1), SemanticVersion::identifier);
  }

  private static int identifier(String one, String other) {
    boolean number = one.matches("\\d+");
    if (number != other.matches("\\d+")) {
      return number ? -1 : 1;
    }
    return number ? new BigInteger(one).compareTo(new BigInteger(other)) : one.compareTo(other);
  }
}
