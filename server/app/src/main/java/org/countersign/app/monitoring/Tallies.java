package org.countersign.app.monitoring;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Named;

/** What the process has counted since it started. Like its log, there is one for the process. */
final class Tallies {
  /** The upper bounds of a histogram's buckets, in seconds. */
  static final List<Double> BOUNDS =
      List.of(0.01, 0.05, 0.25, 1.0, 5.0, 30.0, 120.0, 600.0, 3600.0, Double.POSITIVE_INFINITY);

  private record Series(Metric metric, List<Named> labels) {}

  /** The sum, and then the count in each bucket. */
  private static final Map<Series, double[]> ALL = new ConcurrentHashMap<>();

  private Tallies() {}

  static void add(Metric metric, List<Named> labels, double amount) {
    double[] figures = figures(metric, labels);
    synchronized (figures) {
      figures[0] += amount;
    }
  }

  static void observe(Metric metric, List<Named> labels, double seconds) {
    double[] figures = figures(metric, labels);
    synchronized (figures) {
      figures[0] += seconds;
      for (int i = 0; i < BOUNDS.size(); i++) {
        figures[i + 1] += seconds <= BOUNDS.get(i) ? 1 : 0;
      }
    }
  }

  static double[] read(Metric metric, List<Named> labels) {
    double[] figures = figures(metric, labels);
    synchronized (figures) {
      return figures.clone();
    }
  }

  static long sum(Metric metric, Named... labels) {
    return (long) read(metric, List.of(labels))[0];
  }

  private static double[] figures(Metric metric, List<Named> labels) {
    return ALL.computeIfAbsent(new Series(metric, labels), _ -> new double[BOUNDS.size() + 1]);
  }
}
