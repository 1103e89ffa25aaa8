package org.countersign.core.evidence;

import java.util.List;
import org.countersign.core.CommitId;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on an evidence file. Only a valid one has more than problems. Each text is one
 * printable line.
 *
 * @param story what happened; a line about an entry starts with its time and two spaces
 * @param record digests, bots, hosts and cost
 */
public record Verification(
    boolean valid,
    @Nullable CommitId commit,
    List<String> problems,
    List<String> story,
    List<Fact> record,
    List<String> doesNotProve) {

  /** One thing that the evidence records. */
  public record Fact(String name, String value) {}

  static Verification proves(
      CommitId commit, List<String> story, List<Fact> record, List<String> doesNotProve) {
    return new Verification(
        true,
        commit,
        List.of(),
        printable(story),
        record.stream()
            .map(fact -> new Fact(printable(fact.name()), printable(fact.value())))
            .toList(),
        printable(doesNotProve));
  }

  static Verification fails(List<String> problems) {
    return new Verification(false, null, printable(problems), List.of(), List.of(), List.of());
  }

  private static List<String> printable(List<String> lines) {
    return lines.stream().map(Verification::printable).toList();
  }

  // A file name is signed, but a bot chose it: it must not steer a terminal or pose as a line.
  private static String printable(String line) {
    return line.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "\uFFFD");
  }
}
