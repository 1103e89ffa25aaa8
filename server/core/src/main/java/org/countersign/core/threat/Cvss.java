package org.countersign.core.threat;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The base score of a CVSS 3 vector, by FIRST's specification. OSV gives the vector alone. */
final class Cvss {
  private static final Pattern VECTOR =
      Pattern.compile(
          "CVSS:3\\.[01]/AV:([NALP])/AC:([LH])/PR:([NLH])/UI:([NR])/S:([UC])/C:([HLN])/I:([HLN])/A:([HLN])(?:/.*)?");

  private Cvss() {}

  static Optional<Double> baseScore(String text) {
    Matcher vector = VECTOR.matcher(text);
    if (!vector.matches()) {
      return Optional.empty();
    }
    boolean changed = vector.group(5).equals("C");
    double spared = 1;
    for (int group = 6; group <= 8; group++) {
      spared *= 1 - weight(vector.group(group), "HLN", 0.56, 0.22, 0);
    }
    double lost = 1 - spared;
    double impact =
        changed ? 7.52 * (lost - 0.029) - 3.25 * Math.pow(lost - 0.02, 15) : 6.42 * lost;
    double ease =
        8.22
            * weight(vector.group(1), "NALP", 0.85, 0.62, 0.55, 0.2)
            * weight(vector.group(2), "LH", 0.77, 0.44)
            * weight(vector.group(3), "NLH", 0.85, changed ? 0.68 : 0.62, changed ? 0.5 : 0.27)
            * weight(vector.group(4), "NR", 0.85, 0.62);
    double exact = impact <= 0 ? 0 : Math.min((changed ? 1.08 : 1) * (impact + ease), 10);
    return Optional.of(Math.ceilDiv(Math.round(exact * 100_000), 10_000) / 10.0);
  }

  private static double weight(String value, String values, double... weights) {
    return weights[values.indexOf(value)];
  }
}
