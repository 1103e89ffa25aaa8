package org.countersign.core.scan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.core.scan.Rule.Kind;

/** Collects the findings of one text. */
final class Findings implements Window.Sink, HiddenCharacters.Sink {
  /** For each rule and severity, so that no flood of one kind can hide another. */
  static final int MOST = 1000;

  private record Slot(Rule rule, Severity severity) {}

  private record Placed(Finding finding, long from, long to) {
    boolean explains(Placed vaguer) {
      if (from >= vaguer.to || vaguer.from >= to) {
        return false;
      }
      int graver = finding.severity().compareTo(vaguer.finding.severity());
      Rule rule = vaguer.finding.rule();
      return rule.kind == Kind.INSTRUCTION
          ? rule == finding.rule() && graver > 0
          : finding.rule().kind.compareTo(rule.kind) < 0 && graver >= 0;
    }
  }

  private final String path;
  private final Fingerprints fingerprints;
  private final Scanner.Added added;
  private final boolean binary;
  private final List<Placed> placed = new ArrayList<>();
  private final Set<String> listed = new HashSet<>();
  private final Map<Slot, Integer> counts = new HashMap<>();
  private final Map<Slot, Long> characterLines = new HashMap<>();
  private long omitted;

  Findings(String path, Fingerprints fingerprints, Scanner.Added added, boolean binary) {
    this.path = path;
    this.fingerprints = fingerprints;
    this.added = added;
    this.binary = binary;
  }

  @Override
  public void add(Rule rule, Severity severity, Window window, int from, int to) {
    // Any other shape turns up by chance in compressed data.
    if (binary && (rule.kind == Kind.DATA || rule.kind == Kind.GUESS)) {
      return;
    }
    long line = window.line(from);
    if (!added.anyOf(line, window.line(to - 1)) || isFull(rule, severity)) {
      return;
    }
    String value = window.subSequence(from, to);
    if (listed.add(Fingerprints.digest(rule, severity, line, value))) {
      Finding finding = finding(rule, severity, line, value, window.around(from, to));
      placed.add(new Placed(finding, window.offset(from), window.offset(to)));
    }
  }

  /** One for each line. */
  @Override
  public void addCharacter(Rule rule, Severity severity, long line, int character) {
    Long before = characterLines.put(new Slot(rule, severity), line);
    if (before == null || before != line) {
      if (added.anyOf(line, line) && !isFull(rule, severity)) {
        // Folding has dropped the character, so its line's number is all that can be bound.
        placed.add(new Placed(finding(rule, severity, line, "" + character, "" + line), 0, 0));
      }
    }
  }

  private Finding finding(Rule rule, Severity severity, long line, String value, String around) {
    String place = severity.word() + counts.merge(new Slot(rule, severity), 1, Integer::sum);
    return new Finding(
        path, line, rule, severity, fingerprints.of(path, rule, place, value, around));
  }

  private boolean isFull(Rule rule, Severity severity) {
    boolean full = counts.getOrDefault(new Slot(rule, severity), 0) == MOST;
    omitted += full ? 1 : 0;
    return full;
  }

  Scan result() {
    List<Finding> findings =
        placed.stream()
            .filter(each -> !isExplained(each))
            .map(Placed::finding)
            .sorted(
                Comparator.comparingLong(Finding::line)
                    .thenComparing(Finding::rule)
                    .thenComparing(Finding::fingerprint))
            .toList();
    return new Scan(findings, omitted, binary);
  }

  private boolean isExplained(Placed vague) {
    Kind kind = vague.finding().rule().kind;
    return kind != Kind.TOKEN
        && kind != Kind.DATA
        && placed.stream().anyMatch(other -> other.explains(vague));
  }
}
