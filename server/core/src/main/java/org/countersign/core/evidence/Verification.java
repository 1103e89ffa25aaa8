package org.countersign.core.evidence;

import java.util.List;
import org.countersign.core.CommitId;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on an evidence file. Only a valid one has a commit and a story. Each problem and each
 * line of the story is one line of printable text.
 */
public record Verification(
    boolean valid, @Nullable CommitId commit, List<String> problems, List<String> story) {
  static Verification proves(CommitId commit, List<String> story) {
    return new Verification(true, commit, List.of(), printable(story));
  }

  static Verification fails(List<String> problems) {
    return new Verification(false, null, printable(problems), List.of());
  }

  private static List<String> printable(List<String> lines) {
    return lines.stream().map(Verification::printable).toList();
  }

  // A file name is signed, but a bot chose it: it must not steer a terminal or pose as a line.
  private static String printable(String line) {
    return line.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "\uFFFD");
  }
}
