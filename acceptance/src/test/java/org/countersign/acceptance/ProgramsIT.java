package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** What a program needs of the API: safe repeats, pages, and events. */
@Slow
@Timeout(180)
class ProgramsIT {
  private static final String BRIEF = Json.write(Map.of("brief", SampleTeam.BRIEF));
  private static final String KEY = "Idempotency-Key";

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation).apply();
  private final String here = "/teams/" + team.name;
  private final String key = UUID.randomUUID().toString();

  @Test
  void aRequestThatIsSentManyTimesAtOnceActsOnce() {
    List<HttpResponse<String>> answers =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(() -> submit(BRIEF), Thread::startVirtualThread))
            .limit(8)
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    HttpResponse<String> later = submit(BRIEF);

    assertThat(later.headers().firstValue("Idempotent-Replayed")).hasValue("true");
    assertThat(later.headers().firstValue("Content-Type")).hasValue("application/json");
    assertThat(answers)
        .allMatch(answer ->
            answer.body().equals(later.body()) || answer.body().contains("idempotency-key-busy"));
    assertThat(get("/tasks").path("tasks").size()).isOne();
    assertThat(submit(BRIEF.replace("note", "poem")).body()).contains("idempotency-key-reused");
  }

  @Test
  void aRefusalFreesItsKeyAndAKeyIsOnePersons() {
    assertThat(submit("{\"brief\": \"\"}").statusCode()).isEqualTo(400);
    assertThat(submit(BRIEF).statusCode()).isEqualTo(200);

    Colleague outsider = new Colleague(installation, "outsider");
    assertThat(outsider.api("POST", here + "/tasks", BRIEF, KEY, key).statusCode()).isEqualTo(404);
    String reader = token("reader-" + team.name);
    assertThat(
            installation
                .http("POST", "/api/v1" + here + "/tasks", BRIEF, "Bearer " + reader, KEY, key)
                .body())
        .contains("scope-missing");
    assertThat(installation.api("POST", here + "/tasks", BRIEF, KEY, "x".repeat(201)).statusCode())
        .isEqualTo(400);
  }

  @Test
  void haltsAndRequestsComeInPagesThoughTheCursorsItemHasClosed() {
    for (int i = 0; i < 3; i++) {
      team.cli(
              "clearance",
              "request",
              "--act",
              "deploy",
              "--target",
              "prod" + i,
              "--digest",
              "5e".repeat(32),
              "--reason",
              "Due.")
          .exits(0);
    }
    for (int i = 0; i < 3; i++) {
      team.cli("halt", "raise", "--bot", "coder", "--reason", "Doubt " + i).exits(0);
    }
    for (String list : List.of("halts", "requests")) {
      List<String> all = ids(get("/" + list).path(list));
      JsonNode first = get("/" + list + "?limit=2");
      String next = first.path("next").asString();
      team.cli(
              list.equals("halts") ? "halt" : "request",
              list.equals("halts") ? "retract" : "withdraw",
              next,
              "--reason",
              "Over.")
          .exits(0);
      JsonNode second = get("/" + list + "?limit=2&after=" + next);

      assertThat(ids(first.path(list))).isEqualTo(all.subList(0, 2));
      assertThat(ids(second.path(list))).containsExactly(all.get(2));
      assertThat(second.path("next").isNull()).isTrue();
      assertThat(get("/" + list + "?after=nothing").path("code").asString())
          .isEqualTo("bad-request");
    }
  }

  @Test
  void eventsComeAsTheyHappenResumeAfterTheLastOneAndEndWithTheToken() throws Exception {
    String name = "follower-" + team.name;
    String token = token(name);
    Iterator<String> live = events(token, "");
    assertThat(live.next()).startsWith(":");
    team.submit(SampleTeam.BRIEF);
    JsonNode first = data(live);
    assertThat(first.path("chain").asString()).endsWith("T-1");

    assertThat(data(events(token, first.path("index").asString())).path("index").asLong())
        .isEqualTo(first.path("index").asLong() + 1);

    team.settled("T-1");
    installation.cli("token", "revoke", name).exits(0);
    JsonNode last = first;
    while (!last.has("code")) {
      last = data(live);
    }
    assertThat(last.path("code").asString()).isEqualTo("not-signed-in");
    live.forEachRemaining(line -> assertThat(line).isEmpty());
  }

  @Test
  void theCommandLineFollowsUntilTheRoleIsTakenAway() {
    Colleague member = new Colleague(installation, "member");
    team.cli("roster", "set", member.name, "--role", "member").exits(0);
    CompletableFuture<Ran> following =
        CompletableFuture.supplyAsync(
            () -> member.cli("ledger", "follow", "--after", "0", "--team", team.name),
            Thread::startVirtualThread);
    Installation.await(
        "the first page",
        () -> installation.cli("reads", "--person", member.name).out().contains("ledger"));
    team.cli("roster", "remove", member.name).exits(0);

    Ran ended = following.join().exits(1);
    assertThat(ended.out()).startsWith("1  ").contains(member.name);
    assertThat(ended.err()).contains("There is no team named");
  }

  @Test
  void aPersonHasTwentyStreams() throws Exception {
    Colleague auditor = new Colleague(installation, "auditor");
    installation.cli("people", "roles", auditor.name, "--role", "auditor").exits(0);
    String token = auditor.cli("token", "create", "many").exits(0).out().strip();
    List<Iterator<String>> open = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      open.add(events(token, ""));
    }
    assertThat(open).allMatch(lines -> lines.next().startsWith(":"));
    assertThat(auditor.api("GET", here + "/events", "").body()).contains("too-many-streams");
    auditor.cli("token", "revoke", "many").exits(0);
    Installation.await(
        "a free stream", () -> auditor.api("GET", here + "/events", "").statusCode() == 200);
  }

  private Iterator<String> events(String token, String last) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(installation.url() + "/api/v1" + here + "/events"))
            .header("Authorization", "Bearer " + token)
            .header("Accept", "text/event-stream")
            .header("Last-Event-ID", last);
    return Installation.HTTP
        .send(request.build(), HttpResponse.BodyHandlers.ofLines())
        .body()
        .iterator();
  }

  private static JsonNode data(Iterator<String> lines) {
    String line = lines.next();
    return line.startsWith("data:") ? Json.MAPPER.readTree(line.substring(5)) : data(lines);
  }

  private String token(String name) {
    return installation.cli("token", "create", name).exits(0).out().strip();
  }

  private HttpResponse<String> submit(String body) {
    return installation.api("POST", here + "/tasks", body, KEY, key);
  }

  private JsonNode get(String path) {
    return Json.MAPPER.readTree(installation.api("GET", here + path, "").body());
  }

  private static List<String> ids(JsonNode list) {
    return list.valueStream().map(item -> item.path("id").asString()).toList();
  }
}
