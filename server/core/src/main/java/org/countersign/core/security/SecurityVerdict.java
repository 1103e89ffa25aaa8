package org.countersign.core.security;

import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.scan.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A security verdict on one commit.
 *
 * @param bot null for the verdict that a person gives with their approval
 * @param scanner the scanner's row of the table
 * @param overruling a person's reason to pass what the bot has halted
 */
public record SecurityVerdict(
    CommitId commit,
    @Nullable String bot,
    Verdict verdict,
    Verdict scanner,
    List<SecurityFinding> findings,
    @Nullable String overruling) {

  /** The strictest row wins, so nothing that the bot reports can loosen the scanner's. */
  public static SecurityVerdict ofBot(
      CommitId commit, String bot, Verdict scanner, List<SecurityFinding> findings) {
    Verdict strictest =
        findings.stream()
            .map(finding -> finding.kind().verdict())
            .reduce(scanner, BinaryOperator.maxBy(Comparator.naturalOrder()));
    return new SecurityVerdict(commit, bot, strictest, scanner, findings, null);
  }

  /** A person vouches for all ten checks, which leaves the scanner's row. */
  public static SecurityVerdict ofPerson(
      CommitId commit, Verdict scanner, @Nullable String overruling) {
    return new SecurityVerdict(commit, null, scanner, scanner, List.of(), overruling);
  }

  /** As people write it. */
  public String label() {
    return verdict.name().replace('_', ' ');
  }

  public List<SecurityFinding> under(SecurityCheck check) {
    return findings.stream().filter(finding -> finding.check() == check).toList();
  }

  /**
   * The rows of the table that apply, such as {@code scope/beyond-brief}. They hold no free text.
   */
  public List<String> rows() {
    return Stream.concat(
            findings.stream().map(each -> each.check().word() + "/" + each.kind().word()),
            scanner == Verdict.PASS ? Stream.empty() : Stream.of("scanner"))
        .distinct()
        .toList();
  }

  SecurityVerdict withoutTexts() {
    return new SecurityVerdict(
        commit,
        bot,
        verdict,
        scanner,
        findings.stream().map(finding -> finding.saying("")).toList(),
        overruling == null ? null : "");
  }
}
