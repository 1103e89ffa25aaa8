package org.countersign.core.scan;

/**
 * One place that a rule objects to. It holds nothing of the text.
 *
 * @param line where it begins, from 1
 * @param fingerprint stays the same when the finding moves to another line
 */
public record Finding(String path, long line, Rule rule, Severity severity, String fingerprint) {
  public boolean halts() {
    return severity == Severity.HIGH;
  }
}
