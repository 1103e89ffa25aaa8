package org.countersign.app.monitoring;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.countersign.core.Named;

/** One reading of the metrics, in Prometheus's text format. */
final class Scrape {
  static final String TYPE = "text/plain;version=0.0.4;charset=utf-8";

  private final Map<Metric, StringBuilder> lines = new EnumMap<>(Metric.class);

  /** For what is measured now. What could not be measured is left out. */
  Scrape put(Metric metric, double value, Named... labels) {
    line(metric, "", labels(metric, List.of(labels)), value);
    return this;
  }

  /**
   * Adds what the process has counted. Each series is there from zero on, so that its first rise
   * shows.
   */
  String text() {
    StringBuilder text = new StringBuilder();
    for (Metric metric : Metric.values()) {
      if (metric.type != Metric.Type.GAUGE && !lines.containsKey(metric)) {
        metric.series().forEach(labels -> tallied(metric, labels));
      }
      if (lines.containsKey(metric)) {
        text.append(
                "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
                    .formatted(metric.word(), metric.help, metric.type.word()))
            .append(lines.get(metric));
      }
    }
    return text.toString();
  }

  private void tallied(Metric metric, List<Named> labels) {
    double[] figures = Tallies.read(metric, labels);
    if (metric.type == Metric.Type.COUNTER) {
      line(metric, "", labels(metric, labels), figures[0]);
      return;
    }
    for (int i = 0; i < Tallies.BOUNDS.size(); i++) {
      String bound = "le=\"" + number(Tallies.BOUNDS.get(i)) + '"';
      line(metric, "_bucket", labels(metric, labels).add(bound), figures[i + 1]);
    }
    line(metric, "_sum", labels(metric, labels), figures[0]);
    line(metric, "_count", labels(metric, labels), figures[figures.length - 1]);
  }

  private void line(Metric metric, String suffix, StringJoiner labels, double value) {
    lines
        .computeIfAbsent(metric, _ -> new StringBuilder())
        .append(metric.word() + suffix + labels + " " + number(value) + "\n");
  }

  private static StringJoiner labels(Metric metric, List<Named> values) {
    StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (int i = 0; i < values.size(); i++) {
      labels.add(Metric.nameOf(metric.labels.get(i)) + "=\"" + values.get(i).word() + '"');
    }
    return labels;
  }

  private static String number(double value) {
    return Double.isInfinite(value)
        ? "+Inf"
        : BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
