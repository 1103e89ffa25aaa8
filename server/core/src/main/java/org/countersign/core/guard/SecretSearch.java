package org.countersign.core.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Scanner;
import org.countersign.core.scan.Severity;
import org.countersign.core.shell.Gaps;

/** Asks the scanner for credentials, and for nothing else. */
final class SecretSearch {
  private static final Scanner SCANNER = new Scanner();
  private static final String MASK = "[secret]";
  private static final int MOST_TRIES = 200;

  /** Holds no sign of the shell's, so that a mask cannot hide a command. */
  private static final Pattern VALUE = Pattern.compile("[\\w.+/~!%^*#-]{4,}+");

  private SecretSearch() {}

  /** Whether the lines that are new in {@code after} hold one. */
  static boolean adds(String path, String before, String after) {
    if (after.isEmpty()) {
      return false;
    }
    Set<String> old = before.lines().collect(Collectors.toSet());
    List<String> lines = List.of(plain(after).split("\r?\n", -1));
    BitSet added = new BitSet();
    for (int at = 0; at < lines.size(); at++) {
      added.set(at + 1, !old.contains(lines.get(at)));
    }
    try {
      return SCANNER
          .scan(
              path,
              new ByteArrayInputStream(plain(after).getBytes(UTF_8)),
              (first, last) -> old.isEmpty() || !added.get((int) first, (int) last + 1).isEmpty())
          .findings()
          .stream()
          .anyMatch(finding -> isHigh(finding) && finding.rule().isCredential());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether it holds a key or token of a known shape. */
  static boolean holdsToken(String text) {
    return credentials(plain(text))
        .anyMatch(finding -> isHigh(finding) && finding.rule().isToken());
  }

  /** The scanner names only lines, so a value is masked if its line is cleaner without it. */
  static String masked(String text) {
    Set<Long> suspects = credentials(text).map(Finding::line).collect(Collectors.toSet());
    String[] lines = text.split("\n", -1);
    int tries = 0;
    for (int at = 0; at < lines.length; at++) {
      long left = suspects.contains(at + 1L) ? credentials(lines[at]).count() : 0;
      for (MatchResult value : VALUE.matcher(lines[at]).results().toList().reversed()) {
        if (left == 0 || ++tries > MOST_TRIES) {
          break;
        }
        String start = lines[at].substring(0, value.start());
        String end = lines[at].substring(value.end());
        long without = credentials((start + MASK + end).replace(MASK, "changeme")).count();
        if (without < left) {
          lines[at] = start + MASK + end;
          left = without;
        }
      }
    }
    return String.join("\n", lines);
  }

  private static Stream<Finding> credentials(String text) {
    return SCANNER.scan("call", text.getBytes(UTF_8)).findings().stream()
        .filter(finding -> finding.rule().isCredential());
  }

  /** A gap stands for a variable, which is no literal value. */
  private static String plain(String text) {
    return text.replace(Gaps.UNKNOWN, "${x}").replace(Gaps.DOWNLOAD, "${x}");
  }

  private static boolean isHigh(Finding finding) {
    return finding.severity() == Severity.HIGH;
  }
}
