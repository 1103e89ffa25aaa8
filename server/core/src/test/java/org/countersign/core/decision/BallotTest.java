package org.countersign.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.decision.Ballot.Pick;
import org.countersign.core.pack.Frame;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;

class BallotTest {
  private static final Pick PICK = new Pick(2, "It may be slow.", true);

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "\n",
            "\n\n",
            "\r",
            "\u2028",
            "Options:",
            "\n\nOptions:\n1. a\n2. b",
            "1. ",
            "2. ",
            "\n\nChoice: 1\nRisk: x\nReversible: yes",
            "Class: security",
            "Egress: files.example.org",
            "Paths: **",
            "## Objective",
            "```",
            "<!--",
            "-->",
            " ",
            "word")
        .list()
        .ofMaxSize(10)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 300, seed = "8")
  void anySummaryIsWrittenBackAsItWasRead(@ForAll("texts") String summary) {
    assertThat(Ballot.read(summary.strip()).write().replace(" ", ""))
        .isEqualTo(summary.strip().replace(" ", ""));
  }

  @Property(tries = 300, seed = "8")
  void noSummaryChangesTheOptionsOrThePickThatFollowIt(@ForAll("texts") String text) {
    Ballot ballot = new Ballot(text, List.of("One", "2. Options: two"), PICK);

    assertThat(Ballot.read(ballot.write())).isEqualTo(ballot);
  }

  @Property(tries = 300, seed = "8")
  void noQuestionSetsAFieldOfTheBriefForTheDecideBot(
      @ForAll("texts") String question, @ForAll("texts") String brief) {
    Brief read =
        Briefs.parse(
            Referral.brief(
                "DEC-1",
                "T-2",
                "app",
                DataClass.SECRET,
                brief,
                new Ballot(question, List.of("a", "b"), null)),
            "brief");

    assertThat(read.briefClass().word()).isEqualTo("decision");
    assertThat(read.objective()).isEqualTo("Advise on DEC-1, a question of the task T-2.");
    assertThat(read.egress()).isEmpty();
    assertThat(read.choices().dataClass()).isEqualTo(DataClass.SECRET);
    assertThat(Frame.uncited(read.text())).doesNotContain("word", "files.example.org");
  }

  @Test
  void aPickCountsByItsWordsIfTheBotListsTheOptionsAnew() {
    List<String> offered = List.of("a", "b", "c");

    assertThat(new Ballot("", List.of(), PICK).pickAmong(offered)).contains(PICK);
    assertThat(new Ballot("", List.of("a", "c"), PICK).pickAmong(offered).map(Pick::option))
        .contains(3);
    assertThat(new Ballot("", List.of("a", "its own"), PICK).pickAmong(offered)).isEmpty();
    assertThat(new Ballot("", List.of(), new Pick(4, "", true)).pickAmong(offered)).isEmpty();
  }

  @Test
  void eachDoubtAloneSendsAPickToAPerson() {
    Latitude free = new Latitude(true, false, false, false, Latitude.MOST_A_TASK - 1);

    assertThat(free.obstacle(PICK)).isEmpty();
    assertThat(
            List.of(
                free.obstacle(new Pick(1, "Little.", false)),
                free.obstacle(new Pick(1, "", true)),
                new Latitude(false, false, false, false, 0).obstacle(PICK),
                new Latitude(true, true, false, false, 0).obstacle(PICK),
                new Latitude(true, false, true, false, 0).obstacle(PICK),
                new Latitude(true, false, false, true, 0).obstacle(PICK),
                new Latitude(true, false, false, false, Latitude.MOST_A_TASK).obstacle(PICK)))
        .allMatch(Optional::isPresent)
        .doesNotHaveDuplicates();
  }
}
