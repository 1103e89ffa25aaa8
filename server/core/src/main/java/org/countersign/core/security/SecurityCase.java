package org.countersign.core.security;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.scan.Verdict;

/**
 * Where a task stands with its security verdict. It is stored as JSON.
 *
 * @param calledFor why the head needs one; empty if it needs none, or the gate has yet to say
 * @param scanner the scanner's verdict on that head
 * @param verdicts all of them, oldest first; only those that name the head count
 */
public record SecurityCase(
    List<Occasion> calledFor, Verdict scanner, Stage stage, List<SecurityVerdict> verdicts) {
  public static final SecurityCase NONE =
      new SecurityCase(List.of(), Verdict.PASS, Stage.NOT_CALLED, List.of());

  /** What the head's verdict waits for. */
  public enum Stage implements Named {
    NOT_CALLED,
    /** For the security bot, or for the word that there is none. */
    DUE,
    /** For an approver, who gives the verdict, since there is no bot. */
    REFERRED,
    /** For an approver, who reads the bot's PASS or CONDITIONAL PASS. */
    PASSED,
    /** For an approver to overrule the bot's HALT, or for another commit. */
    HALTED,
    /** For nothing: a person has approved, with the verdict before them. */
    APPROVED
  }

  public SecurityCase calling(List<Occasion> occasions, Verdict scanned) {
    return new SecurityCase(occasions, scanned, stage, verdicts);
  }

  /** A bot judges a commit once, so that asking again cannot turn a HALT into a PASS. */
  public SecurityCase due(CommitId head) {
    return at(calledFor.isEmpty() ? Stage.NOT_CALLED : stageOn(head, Stage.DUE));
  }

  /** The stage that the bot's verdict on the head leads to, if it has given one. */
  public Stage stageOn(CommitId head, Stage otherwise) {
    return ofBot(head)
        .map(given -> given.verdict() == Verdict.HALT ? Stage.HALTED : Stage.PASSED)
        .orElse(otherwise);
  }

  public Optional<SecurityVerdict> ofBot(CommitId commit) {
    return verdicts.stream()
        .filter(given -> given.bot() != null && given.commit().equals(commit))
        .findFirst();
  }

  /** For an approver: what they have to do about the head's verdict, and why it is called for. */
  public String note(CommitId head) {
    return advice(head)
        + " "
        + calledFor.stream().map(Occasion::reason).collect(Collectors.joining(" "));
  }

  public String advice(CommitId head) {
    return switch (ofBot(head).map(SecurityVerdict::verdict).orElse(null)) {
      case null -> "It needs a security verdict, which the approver gives.";
      case PASS -> "The security verdict is PASS.";
      case CONDITIONAL_PASS ->
          "The security verdict is CONDITIONAL PASS: read its conditions first.";
      case HALT -> "The security verdict is HALT: ask for changes, or overrule it.";
    };
  }

  public SecurityCase at(Stage next) {
    return new SecurityCase(calledFor, scanner, next, verdicts);
  }

  public SecurityCase with(SecurityVerdict given) {
    return new SecurityCase(
        calledFor, scanner, stage, Stream.concat(verdicts.stream(), Stream.of(given)).toList());
  }

  /** A person's verdict is part of their approval, and ends with it. */
  public SecurityCase withoutPersons() {
    return new SecurityCase(
        calledFor, scanner, stage, verdicts.stream().filter(given -> given.bot() != null).toList());
  }

  /** For a head that the gate has not seen. */
  public SecurityCase uncalled() {
    return new SecurityCase(List.of(), Verdict.PASS, Stage.NOT_CALLED, withoutPersons().verdicts());
  }

  public SecurityCase withoutTexts() {
    return new SecurityCase(
        calledFor, scanner, stage, verdicts.stream().map(SecurityVerdict::withoutTexts).toList());
  }
}
