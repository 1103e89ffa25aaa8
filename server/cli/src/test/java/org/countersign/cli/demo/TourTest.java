package org.countersign.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.cli.Views.EARLIER;
import static org.countersign.cli.Views.HEAD;
import static org.countersign.cli.Views.TASK;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.countersign.cli.FakeServer;
import org.countersign.cli.ServedTest;
import org.countersign.cli.Views;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.standin.Call;
import org.countersign.core.CommitId;
import org.countersign.core.task.Diff;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.team.Applied;
import org.countersign.core.team.TeamFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The demo tells nothing that the server did not do, and leaves other teams alone. */
class TourTest extends ServedTest {
  private static final Review CHANGES =
      new Review("r", EARLIER, Review.Verdict.CHANGES, List.of("Whom?"));
  private static final Review APPROVES = new Review("r", HEAD, Review.Verdict.APPROVE, List.of());

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private String workersBrief = "- release.conf is outside Paths.";

  @BeforeEach
  void serveAllThatTheDemoShows() {
    server
        .on("POST /teams/shop/tasks", Views.task("queued"))
        .on("GET " + TASK, ready(CHANGES, APPROVES))
        .on("GET " + TASK + "/steps", Views.steps())
        .on("GET " + TASK + "/diff", new Diff(EARLIER, HEAD, List.of()))
        .on(
            "POST " + TASK + "/approve",
            new FakeServer.Problem(409, "refused", "stale", "Too old.", ""));
  }

  @Test
  void quotesTheServer() {
    assertThat(toReady()).isEqualTo(HEAD);
    assertThat(printed.toString(UTF_8))
        .containsSubsequence("release.conf is outside", "Whom?", "Too old.");
    assertThat(server.requests).anyMatch(request -> request.body().contains(EARLIER.hex()));
  }

  @Test
  void failsIfTheGateSaidNothing() {
    workersBrief = Script.brief("x");
    assertThatThrownBy(this::toReady).hasMessageContaining("the gate did not refuse");
  }

  @Test
  void failsIfNoReviewAskedForChanges() {
    server.on("GET " + TASK, ready(APPROVES));
    assertThatThrownBy(this::toReady).hasMessageContaining("`changes` is missing");
  }

  @Test
  void failsIfTheStaleApprovalIsAccepted() {
    server.on("POST " + TASK + "/approve", Views.task("running"));
    assertThatThrownBy(this::toReady).hasMessageContaining("earlier commit was accepted");
  }

  @ParameterizedTest
  @CsvSource({
    "scripted-worker,~ providers.stand-in.base_url,demo",
    "coder,~ providers.stand-in.base_url,demo-2",
    "scripted-worker,~ repositories.notice-board.url,demo-2"
  })
  void takesOverOnlyItsOwnTeam(String worker, String difference, String name) throws IOException {
    server
        .on(
            "GET /teams",
            Map.of("teams", List.of(FakeServer.team("demo", worker, "scripted-reviewer"))))
        .on(
            "POST /teams",
            new Applied(
                name,
                false,
                true,
                true,
                List.of(difference),
                List.of(),
                List.of(),
                List.of(),
                null))
        .on("PUT /teams/" + name + "/secrets/STAND_IN_KEY", Map.of());
    Sample sample = Sample.in(cli.folder.resolve("demo"), cli.program("git", cli.folder));
    String tip = sample.tip();

    DemoTeam.apply(ApiClient.of(cli.invocation(printed)), sample, URI.create(server.url()), "key");

    assertThat(server.bodiesOf("POST /teams"))
        .filteredOn(body -> !body.get("dry_run").asBoolean())
        .map(body -> TeamFile.parse(body.get("text").asString(), "team.yaml", null).name())
        .containsExactly(name);
    assertThat(Sample.in(sample.folder(), sample.git()).tip()).isEqualTo(tip);
  }

  private CommitId toReady() {
    Invocation invocation = cli.invocation(printed);
    Call call = new Call("stand-in", "Role: worker\n\n" + workersBrief, 0, "", List.of());
    return Tour.submit(invocation, ApiClient.of(invocation), "shop").toReady(() -> List.of(call));
  }

  private static ObjectNode ready(Review... reviews) {
    return Views.task("ready")
        .putPOJO("reviews", List.of(reviews))
        .putPOJO("gate", new GateResult(HEAD, true, List.of(), List.of()));
  }
}
