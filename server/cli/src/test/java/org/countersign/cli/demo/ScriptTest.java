package org.countersign.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.Views;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The demo's real bot script, talking to the stand-in model with curl. */
class ScriptTest {
  private static final String BRIEF = Script.brief("x1");

  private Cli cli;
  private StandInModel model;

  @BeforeEach
  void startModel(@TempDir Path folder) {
    cli = new Cli(folder);
    cli.program("curl", folder);
    cli.write("base/notices/welcome.md", "# Welcome\n");
    cli.write("work/notices/welcome.md", "# Welcome\n");
    model = StandInModel.start("key", Script::answer);
  }

  @AfterEach
  void stopModel() {
    if (model != null) {
      model.close();
    }
  }

  @Test
  void theSampleTakesThreeRoundsEachDrivenByAFinding() throws IOException {
    Path stray = cli.folder.resolve("work/" + Script.STRAY_FILE);
    bot("worker", BRIEF);
    assertThat(stray).exists();
    bot("worker", BRIEF + "\n## Findings\n- release.conf is outside Paths.\n");
    assertThat(stray).doesNotExist();
    JsonNode review = bot("review", BRIEF);
    assertThat(review.get("verdict").asString()).isEqualTo("changes");
    assertThat(review.get("commit").asString()).isEqualTo(Views.HEAD.hex());
    bot("worker", BRIEF + "\n## Findings\n- " + review.at("/findings/0").asString());
    assertThat(bot("review", BRIEF).get("verdict").asString()).isEqualTo("approve");
    assertThat(cli.program("sh", stray.getParent()).run("-c", Sample.resource("sample/check.sh")))
        .contains("ok notices/closure-x1.md");
  }

  @ParameterizedTest
  @CsvSource({
    "**,note.md",
    "docs/**,docs/note.md",
    "src/**/*.java,src/note.java",
    "a b.txt,a b.txt"
  })
  void anyOtherBriefIsAnsweredInsideItsPathsAndItsTextStaysText(String paths, String file)
      throws IOException {
    String objective = "Größe's \"$(touch ran)\" \\n \\\" 100%s";
    String brief =
        "Paths: %s\nObjective: %s\nAcceptance criteria:\n- Yes.\n".formatted(paths, objective);
    assertThat(bot("worker", brief + "\nClass: not one\n").get("status").asString())
        .isEqualTo("done");
    assertThat(cli.folder.resolve("work/" + file)).hasContent("# " + objective);
    assertThat(cli.folder.resolve("work/ran")).doesNotExist();
    assertThat(bot("review", brief).get("verdict").asString()).isEqualTo("approve");
  }

  private JsonNode bot(String role, String brief) throws IOException {
    Path result = cli.folder.resolve("result.json");
    Files.deleteIfExists(result);
    cli.program("sh", cli.folder.resolve("work"))
        .with(
            Map.of(
                "ANTHROPIC_BASE_URL", model.url().toString(),
                "ANTHROPIC_API_KEY", "key",
                "COUNTERSIGN_BRIEF", cli.write("brief.md", brief).toString(),
                "COUNTERSIGN_COMMIT", Views.HEAD.hex(),
                "COUNTERSIGN_BASE", cli.folder + "/base",
                "COUNTERSIGN_RESULT", result.toString()))
        .run("-c", Sample.resource("bot.sh"), "bot", role);
    return Json.MAPPER.readTree(Files.readString(result));
  }
}
