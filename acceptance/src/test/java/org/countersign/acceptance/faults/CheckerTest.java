package org.countersign.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The fault run's checker finds each thing that it is there for. */
class CheckerTest {
  private static final Errand WANTED =
      new Errand("team", "a.md", "T-1", Errand.Wish.MERGE, Set.of("head"), List.of());
  private static final Checker.Landing LANDED =
      new Checker.Landing("merge", "head", List.of("a.md"));
  private static final Map<String, Checker.Told> MERGED = told("merged", "");
  private static final Checker.Money WITHIN = new Checker.Money(5, 6, 100);

  private static Map<String, Checker.Told> told(String state, String reason) {
    return Map.of("T-1", new Checker.Told(state, reason));
  }

  private static List<String> findings(
      Map<String, Checker.Told> tasks, Checker.Landing... landings) {
    return Checker.findings(List.of(WANTED), tasks, List.of(landings), WITHIN);
  }

  @Test
  void aTaskThatWasApprovedAndMergedOnceIsNoFinding() {
    assertThat(findings(MERGED, LANDED)).isEmpty();
  }

  @Test
  void aTaskThatIsLostOrHangsIsFound() {
    assertThat(findings(Map.of())).containsExactly("T-1 is lost");
    assertThat(findings(told("running", ""))).singleElement().asString().contains("never ended");
    assertThat(findings(told("limited", "The budget is reached.")))
        .as("while there is money")
        .hasSize(1);
  }

  @Test
  void aRemoteThatDisagreesWithTheServerIsFound() {
    assertThat(findings(MERGED)).containsExactly("T-1 is merged, and the remote has it 0 times");
    assertThat(findings(MERGED, LANDED, LANDED))
        .containsExactly("T-1 is merged, and the remote has it 2 times");
    assertThat(findings(told("ready", ""), LANDED))
        .containsExactly("T-1 is ready, and the remote has it 1 times");
  }

  @Test
  void aMergeOfAnotherCommitOrOfMoreFilesIsFound() {
    assertThat(findings(MERGED, new Checker.Landing("merge", "other", List.of("a.md"))))
        .singleElement()
        .asString()
        .startsWith("nobody approved");
    assertThat(findings(MERGED, new Checker.Landing("merge", "head", List.of("a.md", "b.md"))))
        .singleElement()
        .asString()
        .startsWith("nobody approved");
  }

  @Test
  void moneyThatIsNotBookedOrPassesTheCapIsFound() {
    for (Checker.Money money :
        List.of(new Checker.Money(7, 6, 100), new Checker.Money(5, 101, 100))) {
      assertThat(Checker.findings(List.of(), Map.of(), List.of(), money))
          .singleElement()
          .asString()
          .startsWith("the budget does not hold");
    }
  }
}
