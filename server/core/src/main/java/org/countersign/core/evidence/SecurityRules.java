package org.countersign.core.evidence;

import static org.countersign.core.evidence.Acts.last;
import static org.countersign.core.evidence.Acts.ofKind;
import static org.countersign.core.evidence.Acts.text;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.ledger.Act;

/**
 * What a merge needs where a gate has called for a security verdict. The gates of older releases
 * call for none, so their evidence passes as it did.
 */
final class SecurityRules {
  private static final String VERDICT = "security-verdict";
  private static final Set<String> PASSING = Set.of("PASS", "CONDITIONAL_PASS");

  private SecurityRules() {}

  /** Adds the verdicts to the grounds, which hold the work and any approval, or else a problem. */
  static void weigh(
      List<? extends Act> chain, CommitId head, List<Act> grounds, List<String> problems) {
    if (chain.stream()
        .filter(ofKind("gate", head.hex()))
        .allMatch(gate -> occasions(gate).isEmpty())) {
      return;
    }
    Act approval = last(grounds, ofKind("approved")).orElse(null);
    // The approver must have had the verdict before them.
    List<? extends Act> before =
        approval == null ? chain : chain.subList(0, chain.lastIndexOf(approval));
    Act halt = halt(chain, head).orElse(null);
    String worker = text(last(grounds, ofKind("work-done")).orElseThrow(), "bot");
    Act verdict =
        last(before, ofKind(VERDICT, head.hex()))
            .filter(given -> PASSING.contains(text(given, "verdict")))
            .filter(given -> {
              boolean approvers = approval != null && given.actor().equals(approval.actor());
              if (halt != null) {
                return approvers && given.index() > halt.index() && overrules(given);
              }
              return approvers
                  ? before.stream().anyMatch(ofKind("security-referred", head.hex()))
                  : given.actor().equals("bot:" + text(given, "bot"))
                      && !text(given, "bot").equals(worker);
            })
            .orElse(null);
    if (verdict != null) {
      Stream.ofNullable(halt).forEach(grounds::add);
      grounds.add(verdict);
    } else if (halt != null) {
      problems.add(
          "The security verdict on %s is HALT, and its approver has not overruled it."
              .formatted(head.shortId()));
    } else {
      problems.add(
          "Commit %s needs a passing security verdict before its approval, and has none."
              .formatted(head.shortId()));
    }
  }

  /** A HALT stays with its commit, whatever work or verdict follows. */
  static Optional<? extends Act> halt(List<? extends Act> chain, CommitId head) {
    return last(
        chain, ofKind(VERDICT, head.hex()).and(given -> text(given, "verdict").equals("HALT")));
  }

  static List<String> occasions(Act gate) {
    return words(gate, "security_called_for");
  }

  static List<String> rows(Act verdict) {
    return words(verdict, "rows");
  }

  static boolean overrules(Act verdict) {
    return verdict.data().path("overrules").booleanValue(false);
  }

  private static List<String> words(Act act, String member) {
    return act.data().path(member).valueStream().map(word -> word.stringValue("?")).toList();
  }
}
