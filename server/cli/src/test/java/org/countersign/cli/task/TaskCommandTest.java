package org.countersign.cli.task;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.cli.Views.TASK;
import static org.countersign.cli.Views.log;
import static org.countersign.cli.Views.steps;
import static org.countersign.cli.Views.task;

import java.util.List;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.FakeServer;
import org.countersign.cli.ServedTest;
import org.countersign.cli.Views;
import org.countersign.core.task.Flag;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.RunView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TaskCommandTest extends ServedTest {
  private static final String BRIEF =
      "Paths: **\nObjective: Größe.\nAcceptance criteria:\n- Yes.\n";

  @ParameterizedTest
  @CsvSource({"ready,0", "blocked,1", "question,1", "limited,1", "cancelled,1"})
  void submitWaitsThroughAnOutageAndSucceedsOnlyWhenReady(String ending, int status) {
    server
        .on("POST /teams/shop/tasks", task("queued"))
        .on(
            "GET " + TASK,
            task("running"),
            new FakeServer.Problem(503, "unavailable", "starting", "It is starting.", ""),
            task(ending))
        .on("GET " + TASK + "/steps", steps("First."), steps("First.", "Second."));
    Cli.Result result =
        cli.input(BRIEF.replace("\n", "\r\n").getBytes(UTF_16))
            .run("task", "submit", "-", "--wait", "--json")
            .exits(status);
    assertThat(result.json().get("state").asString()).isEqualTo(ending);
    assertThat(result.err()).containsOnlyOnce("First.").containsOnlyOnce("Second.");
    assertThat(server.bodiesOf("POST /teams/shop/tasks").getFirst().get("brief").asString())
        .isEqualTo(BRIEF);
  }

  @Test
  void aBadBriefIsRefusedBeforeAnyCall() {
    cli.write("brief.md", "Paths: ../x\nObjective: Do.\n");
    assertThat(cli.run("task", "submit", "brief.md").exits(2).err()).contains("brief.md");
    assertThat(server.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"merged,0", "ready,1", "blocked,1"})
  void anApprovalThatWaitsSucceedsOnlyWhenMerged(String ending, int status) {
    server
        .on("POST " + TASK + "/approve", task("running"))
        .on("GET " + TASK, task(ending))
        .on("GET " + TASK + "/steps", steps("Old."), steps("Old.", "New."));
    Cli.Result result =
        cli.run("task", "approve", "T-1", "--commit", "aaaaaaa", "--wait").exits(status);
    assertThat(result.err()).contains("New.").doesNotContain("Old.");
    assertThat(server.bodiesOf("POST " + TASK + "/approve").toString())
        .isEqualTo("[{\"commit\":\"aaaaaaa\"}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--message Blue", "--text Blue", "Blue", "--message -"})
  void anAnswerMayBeGivenInSeveralWays(String text) {
    server.on("POST " + TASK + "/answer", task("running"));
    cli.input("Blue".getBytes(UTF_8)).run(("task answer T-1 " + text).split(" ")).exits(0);
    assertThat(server.requests.getLast().body()).isEqualTo("{\"text\":\"Blue\"}");
  }

  @Test
  void theTeamMustBeNamedWhereThereAreSeveral() {
    server.on("GET /teams", Map.of("teams", List.of(FakeServer.team("a"), FakeServer.team("b"))));
    assertThat(cli.run("task", "list").exits(2).err()).contains("a, b", "--team");
  }

  @Test
  void listJoinsAllPages() {
    String first = "GET /teams/shop/tasks?limit=100&state=ready";
    server
        .on(first, Map.of("tasks", List.of(task("ready").put("id", "T-2")), "next", "c 2"))
        .on(first + "&after=c%202", Map.of("tasks", List.of(task("ready"))));
    JsonNode tasks = cli.run("task", "list", "--state", "READY", "--json").exits(0).json();
    assertThat(tasks.get("tasks").values())
        .map(t -> t.get("id").asString())
        .containsExactly("T-2", "T-1");
    assertThat(cli.run("task", "list", "--state", "ready").out())
        .contains("T-2  ready  aaaaaaaaaa  Page the list.");
  }

  @Test
  void showTellsAllThatAnApproverNeedsAndLetsNoBotDriveTheTerminal() {
    String hostile = "\u001b[2J\u009b\u202e\nNext:";
    var ready = task("ready").put("summary", hostile);
    ready.putPOJO("flags", List.of(new Flag("coder", "Größe")));
    ready.putPOJO("gate", new GateResult(Views.HEAD, true, List.of(), List.of("pom.xml")));
    ready.putPOJO(
        "reviews",
        List.of(new Review("checker", Views.EARLIER, Review.Verdict.CHANGES, List.of("No test."))));
    ready.putPOJO("runs", List.of(Views.gateRun()));
    server.on("GET " + TASK, ready);

    assertThat(cli.run("task", "show", "T-1").exits(0).out())
        .contains("coder: Größe", "pom.xml", "(an earlier commit)", "No test.", "No memory limit")
        .contains("files.test:443", "task approve T-1 --team shop --commit " + Views.HEAD)
        .containsOnlyOnce("\nNext:")
        .contains("Hosts reached:\n  - portal.test:443, by gate")
        .containsOnlyOnce("portal.test")
        .doesNotContain("\u001b", "\u009b", "\u202e");
    Cli.Result json = cli.run("task", "show", "T-1", "--json");
    assertThat(json.out()).doesNotContain("\u001b", "\u009b", "\u202e");
    assertThat(json.json().get("summary").asString()).isEqualTo(hostile);
  }

  @Test
  void logsAreFollowedToTheEnd() {
    List<RunView> runs = List.of(Views.gateRun());
    server
        .on("GET " + TASK, task("running"), task("running").putPOJO("runs", runs), task("blocked"))
        .on("GET " + TASK + "/logs?after=0", log(1, "\u001b[1mone \u001b[2J"))
        .on("GET " + TASK + "/logs?after=1", log(1), log(2, "two"))
        .on("GET " + TASK + "/logs?after=2", log(2));
    assertThat(cli.run("task", "logs", "T-1", "--follow").exits(0).out())
        .isEqualTo("== gate on aaaaaaaaaa ==\none \\x1b[2Jtwo\n");
  }

  @Test
  void evidenceIsWrittenByteForByteAndARefusalLeavesTheFileAlone() {
    server.on(
        "GET " + TASK + "/evidence",
        "{ \"a\" : 1 }".getBytes(UTF_8),
        new FakeServer.Problem(409, "refused", "not-merged", "No.", ""));
    cli.run("task", "evidence", "T-1", "--out", "e.json").exits(0);
    cli.run("task", "evidence", "T-1", "--out", "e.json").exits(1);
    assertThat(cli.folder.resolve("e.json")).hasContent("{ \"a\" : 1 }");
  }
}
