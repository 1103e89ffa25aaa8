package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Rendering a team of the server, and the two clearances that it may need. */
class RenderIT {
  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation).apply();

  private Ran render(String... more) {
    List<String> words =
        new ArrayList<>(List.of("pack", "render", "--dir", team.workingCopy().toString()));
    words.addAll(List.of(more));
    return team.cli(words.toArray(String[]::new));
  }

  /** Asks for the clearance as the refusal says, and returns its id. */
  private String ask(Ran refused) {
    String remedy = refused.exits(1).json().at("/error/remedy").asString();
    String[] terms = remedy.replaceFirst("(?s).*(--act .*) --reason .*", "$1").split(" ");
    String[] words =
        Stream.concat(
                Stream.of("clearance", "request", "--reason", "For local work."), Stream.of(terms))
            .toArray(String[]::new);
    return team.cli(words).exits(0).json().path("id").asString();
  }

  private JsonNode clearance(String verb, String id) {
    return team.cli("clearance", verb, id).exits(0).json();
  }

  @Test
  void aBotIsWrittenWhereItsLimitsDoNotHoldOnlyAfterARecordedYesToThoseLimits() {
    Path reviewer =
        team.workingCopy()
            .resolve(".codex/agents/countersign-%s.toml".formatted(team.reviewer.get("name")));
    render().exits(0);
    String id = ask(render("--restricted"));
    assertThat(render("--restricted").exits(1).out()).contains(id + " is still pending");
    assertThat(reviewer).doesNotExist();

    clearance("approve", id);
    render("--restricted").exits(0);
    assertThat(clearance("show", id).path("state").asString()).isEqualTo("spent");
    render().exits(0);
    assertThat(reviewer).exists();

    team.worker.put("sandbox", Map.of("write", List.of("docs/**")));
    team.apply();
    assertThat(render().exits(1).out()).contains("clearance-needed", "docs/**");
    render("--no-restricted").exits(0);
    assertThat(reviewer).doesNotExist();
  }

  @Test
  void overwritingSpendsAClearanceForExactlyThatContentAndAHaltStopsIt() {
    Path file = team.push("AGENTS.md", "First\n").workingCopy().resolve("AGENTS.md");
    clearance("approve", ask(render("--overwrite")));
    team.push("AGENTS.md", "Second\n");
    String id = ask(render("--overwrite"));
    clearance("approve", id);

    String halt =
        team.cli("halt", "raise", "--reason", "Wait.").exits(0).json().path("id").asString();
    assertThat(render("--overwrite").exits(1).json().at("/error/code").asString())
        .isEqualTo("halted");
    assertThat(file).hasContent("Second\n");
    team.cli("halt", "retract", halt, "--reason", "Go on.").exits(0);

    render("--overwrite").exits(0);
    assertThat(file)
        .content()
        .startsWith("<!-- countersign:begin rules -->")
        .doesNotContain("Second");
    assertThat(clearance("show", id).path("state").asString()).isEqualTo("spent");
  }
}
