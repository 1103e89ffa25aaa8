package org.countersign.app.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.core.task.RunView.Kind.WORKER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.app.task.TestTeam;
import org.countersign.core.render.RenderScope;
import org.countersign.core.render.Rendering;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenderingsTest {
  @TempDir Path folder;

  @Test
  void theServersOwnBotsGetPeoplesTextAndNotWhatWasRenderedBesideIt() throws IOException {
    TestTeam team = new TestTeam(folder);
    team.worker = "cat $COUNTERSIGN_PROMPT; echo x > docs/note.md";
    team.apply();
    Rendering rendering = get(Renderings.class).of(team.first, team.name, RenderScope.DEFAULT);
    Path file =
        Files.writeString(
            folder.resolve("rendered.md"),
            "Tests live beside the code.\n\n" + rendering.shared().text());
    team.push("cp '%s' AGENTS.md".formatted(file));

    String id = team.ready("Paths: docs/**\nObjective: Write a note.");

    assertThat(file).content().contains("a person's own machine");
    assertThat(team.log(id, WORKER))
        .contains("Tests live beside the code.")
        .doesNotContain("a person's own machine");
  }
}
