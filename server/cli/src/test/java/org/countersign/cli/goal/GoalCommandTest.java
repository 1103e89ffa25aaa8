package org.countersign.cli.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.countersign.cli.ServedTest;
import org.countersign.core.goal.GoalState;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;

class GoalCommandTest extends ServedTest {
  @Test
  void theListHasEveryPage() {
    server.on("GET /teams/shop/goals?open=false", new GoalView.Page(List.of(goal("G-2")), "G-2"));
    server.on(
        "GET /teams/shop/goals?open=false&after=G-2",
        new GoalView.Page(List.of(goal("G-1")), null));

    assertThat(cli.run("goal", "list", "--all").out()).containsSubsequence("G-2", "G-1", "done");
  }

  private static GoalView goal(String id) {
    return new GoalView(
        id,
        "shop",
        "Page it.",
        "Page it.",
        "app",
        DataClass.INTERNAL,
        false,
        Phase.VERIFY,
        GoalState.DONE,
        "",
        null,
        null,
        List.of(),
        List.of(),
        null,
        List.of(),
        List.of(),
        null,
        List.of(),
        List.of(),
        Instant.EPOCH);
  }
}
