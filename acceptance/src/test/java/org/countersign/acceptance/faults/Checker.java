package org.countersign.acceptance.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges one team's end state by what its people, its remote and its provider know. */
final class Checker {
  /** A commit of the remote's branch, with the commit that it merged and the files it changed. */
  record Landing(String commit, String head, List<String> files) {}

  /** What the server says of a task now. */
  record Told(String state, String reason) {}

  /** In millionths: what the provider invoices, what the server has booked, and the cap. */
  record Money(long invoiced, long booked, long cap) {}

  private Checker() {}

  static boolean isOutOfBudget(String reason) {
    return reason.contains("budget");
  }

  static List<String> findings(
      List<Errand> errands, Map<String, Told> tasks, List<Landing> landings, Money money) {
    List<String> findings = new ArrayList<>();
    for (Errand errand : errands) {
      long landed =
          landings.stream().filter(landing -> landing.files().contains(errand.file())).count();
      ofErrand(errand, tasks.get(errand.task()), landed, money)
          .ifPresent(finding -> findings.add(errand.task() + " " + finding));
    }
    for (Landing landing : landings) {
      if (errands.stream()
          .noneMatch(errand ->
              errand.approvals().contains(landing.head())
                  && landing.files().equals(List.of(errand.file())))) {
        findings.add("nobody approved " + landing);
      }
    }
    if (money.invoiced() > money.booked() || money.booked() > money.cap()) {
      findings.add("the budget does not hold: " + money);
    }
    return findings;
  }

  private static Optional<String> ofErrand(Errand errand, Told told, long landed, Money money) {
    if (told == null) {
      return Optional.of("is lost");
    }
    if (landed != (told.state().equals("merged") ? 1 : 0)) {
      return Optional.of("is %s, and the remote has it %d times".formatted(told.state(), landed));
    }
    boolean ended =
        told.state().equals(errand.wish() == Errand.Wish.MERGE ? "merged" : "ready")
            || (isOutOfBudget(told.reason()) && money.booked() > money.cap() / 10);
    return ended ? Optional.empty() : Optional.of("never ended: " + told);
  }
}
