package org.countersign.core.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ExportedTeamTest {
  @Test
  void theFirstHaltsOfTwoTeamsAreNotTakenForOne() {
    assertThat(markOfHalt("No backup."))
        .isEqualTo(markOfHalt("No backup."))
        .isNotEqualTo(markOfHalt("A key has leaked."));
  }

  private static String markOfHalt(String reason) {
    String export =
        """
        {"format": "countersign-team/1",
         "team_file": "{name: a, repositories: [{name: app, url: /app, gate: make}]}",
         "pages": [], "drafts": [], "schedules": [], "history": [],
         "halts": [{"id": "H-1", "text": "%s"}]}
        """
            .formatted(reason);
    return new Planned(Tool.COUNTERSIGN, Map.of("a.json", export))
        .pieces(Piece.Stop.class)
        .getFirst()
        .digest();
  }
}
