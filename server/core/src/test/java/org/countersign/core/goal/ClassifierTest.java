package org.countersign.core.goal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifierTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Page the order list. | BRIEF | Nothing in it",
        "Fix the typo, then rewrite the sentence. | BRIEF | small change: typo",
        "Strengthen the check in src/rewrite/A.java, and/or its test. | BRIEF | Nothing in it",
        "Migrate billing to the new API, then drop the old one. | GOAL | broad work: migrate",
        "Page api/orders/**, ui/List.tsx and docs/*.md, in parallel. | GOAL | api, ui, docs",
        "Die Suche von Grund auf neu schreiben. | GOAL | von grund auf",
        "Do:;- a;- b;- c;- d;- e | BRIEF | 5 points",
        "Do:;- a;- b;- c;- d;- e;6. f;7. g;8. h;9. i;10. j | GOAL | 10 points"
      })
  void itProposesWithItsReasons(String text, Sizing.Size size, String reason) {
    Sizing sizing = Classifier.classify(text.replace(';', '\n'));
    assertThat(sizing.size()).isEqualTo(size);
    assertThat(sizing.reasons()).anyMatch(each -> each.contains(reason));
  }
}
