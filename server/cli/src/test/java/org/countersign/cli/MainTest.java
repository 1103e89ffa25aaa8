package org.countersign.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest extends ServedTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--json tsak",
        "task --json",
        "task approve T-1 --json",
        "--json brief new extra",
        "--json",
        "task list --state asleep --json",
        "task show .. --json"
      })
  void aWrongCallIsOneJsonDocumentAndStatusTwo(String call) {
    Cli.Result result = cli.run(call.split(" ")).exits(2);
    assertThat(result.errorCode()).isEqualTo("usage");
    assertThat(result.json().at("/error/remedy").asString()).isNotBlank();
  }

  @Test
  void aMistypedCommandGetsASuggestionAndNoStackTrace() {
    Cli.Result result = cli.run("breif").exits(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("Did you mean `brief`?").doesNotContain("\tat ");
  }

  @Test
  void helpNeedsNoOtherArgument() {
    assertThat(cli.run("--help").exits(0).out()).contains("task", "apply", "verify");
    assertThat(cli.run("task", "approve", "--help").exits(0).out()).contains("--commit", "--home");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--home home team list", "team --home home list", "team list --home=home"})
  void theHomeMayBeNamedAnywhereAndWinsOverTheVariable(String call) {
    cli.environment.put("COUNTERSIGN_HOME", "elsewhere");
    assertThat(cli.run(call.split(" ")).exits(0).out()).contains("shop");
    assertThat(server.requests.getFirst().authorization()).isEqualTo("Bearer " + FakeServer.TOKEN);
  }

  @Test
  void theDefaultHomeIsInTheDataFolder() {
    cli.environment.remove("COUNTERSIGN_HOME");
    assertThat(cli.run("console").exits(3).err())
        .contains("/user/.local/share/countersign", "Run `countersign up`");
    cli.environment.put("XDG_DATA_HOME", cli.folder + "/data");
    assertThat(cli.run("console").exits(3).err()).contains(cli.folder + "/data/countersign");
  }

  @Test
  void anArgumentIsNeverReadAsAFileOfArguments() {
    Path file = cli.write("private", "content");
    server.on("POST " + Views.TASK + "/changes", Views.task("running"));
    cli.run("task", "changes", "T-1", "--message", "@" + file).exits(0);
    assertThat(server.requests.getLast().body()).contains("@" + file);
  }

  @Test
  void theHomesTokenGoesToNoOtherServer() throws IOException {
    try (FakeServer other = new FakeServer().on("GET /teams", Map.of("teams", List.of()))) {
      Cli.Result refused = cli.run("team", "list", "--server", other.url(), "--json").exits(2);
      assertThat(refused.errorCode()).isEqualTo("no-token");
      server.on("GET /teams", new FakeServer.Redirect(other.url() + "/api/v1/teams"));
      cli.run("team", "list").exits(3);
      assertThat(other.requests).isEmpty();

      cli.environment.put("COUNTERSIGN_TOKEN", "its-own");
      cli.run("--server", other.url() + "/", "team", "list").exits(0);
      assertThat(other.requests)
          .extracting(r -> r.authorization())
          .containsExactly("Bearer its-own");
    }
  }

  @Test
  void nothingIsSentToThePortOfADeadServer() throws Exception {
    Process ended = new ProcessBuilder("true").start();
    ended.waitFor();
    cli.write("home/server.json", Json.write(Map.of("url", server.url(), "pid", ended.pid())));
    assertThat(cli.run("team", "list", "--json").exits(3).errorCode()).isEqualTo("no-server");
    // Its id has since gone to another process.
    cli.write(
        "home/server.json",
        Json.write(
            Map.of(
                "url", server.url(), "pid", ProcessHandle.current().pid(), "started", "earlier")));
    assertThat(cli.run("team", "list", "--json").exits(3).errorCode()).isEqualTo("no-server");
    assertThat(server.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"409,refused,1", "403,forbidden,1", "404,not-found,2", "503,unavailable,3"})
  void theServersRefusalKeepsItsCodeAndDecidesTheStatus(int http, String kind, int status) {
    server.on("POST /sign-in-links", new FakeServer.Problem(http, kind, "why", "No.", "Do this."));
    assertThat(cli.run("console", "--json").exits(status).json().get("error").toString())
        .isEqualTo("{\"code\":\"why\",\"reason\":\"No.\",\"remedy\":\"Do this.\"}");
  }

  @Test
  void aRejectedTokenIsARefusal() {
    server.on("POST /sign-in-links", new FakeServer.Problem(401, "not-signed-in", "x", "No.", ""));
    assertThat(cli.run("console", "--json").exits(1).errorCode()).isEqualTo("not-signed-in");
  }

  @Test
  void aPostWhoseAnswerIsLostIsNotRepeated() {
    server.on("POST " + Views.TASK + "/retry", new FakeServer.HangUp());
    cli.run("task", "retry", "T-1").exits(3);
    assertThat(server.bodiesOf("POST " + Views.TASK + "/retry")).hasSize(1);
  }

  @Test
  void aPageThatIsNotJsonIsNamedAsSuch() {
    server.on("GET /teams", "<html>".getBytes(UTF_8));
    assertThat(cli.run("team", "list", "--json").exits(3).errorCode()).isEqualTo("bad-answer");
  }

  @Test
  void aNameStaysOneSegmentOfThePath() {
    cli.run("task", "show", "T-1/../x?y", "--team", "a b").exits(2);
    assertThat(server.requests.getLast().call())
        .isEqualTo("GET /teams/a%20b/tasks/T-1%2F..%2Fx%3Fy");
  }

  @Test
  void consolePrintsTheWholeLink() {
    server.on("POST /sign-in-links", Map.of("path", "/sign-in?code=c", "expires_at", "soon"));
    assertThat(cli.run("console").exits(0).out()).isEqualTo(server.url() + "/sign-in?code=c\n");
  }
}
