package org.countersign.app.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.egress.Target;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.core.monitoring.Receiver;
import org.countersign.core.task.RunView;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MonitoringTest {
  private static final Path CHART = Path.of("../../helm/countersign/files");

  @TempDir Path folder;

  @Test
  void oneTraceAndTheLogFollowATaskThroughItsJobsAndRunsAndHoldNoContent() throws IOException {
    TestTeam team = new TestTeam(folder);
    team.apply();
    List<String> posted = new CopyOnWriteArrayList<>();
    HttpServer collector = collector(posted, 200);
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    Handler handler = new StreamHandler(log, new JsonLog());
    Logger logger = Logger.getLogger(Happenings.class.getName());
    handler.setLevel(Level.ALL);
    logger.setLevel(Level.ALL);
    logger.addHandler(handler);
    long gates =
        Tallies.sum(
            Metric.COUNTERSIGN_RUNS_ENDED_TOTAL, RunView.Kind.GATE, RunView.Status.SUCCEEDED);
    String id;
    try (Spans _ = Spans.start(get(Uplink.class), receiver(collector), "test")) {
      id = team.submit("Paths: docs/**\nObjective: Write about plums.");
      while (team.task(id).state().isMoving()) {
        for (Job job : team.takeJobs()) {
          Happenings.job(
              Job.Kind.TASK, job, get(Clock.class), () -> get(TaskJobs.class).perform(job));
        }
      }
    } finally {
      collector.stop(0);
      logger.removeHandler(handler);
      logger.setLevel(null);
      handler.close();
    }

    List<JsonNode> spans =
        posted.stream()
            .flatMap(body ->
                Json.MAPPER.readTree(body).at("/resourceSpans/0/scopeSpans/0/spans").valueStream())
            .toList();
    Map<String, String> names = new HashMap<>(Map.of("", "nothing"));
    spans.forEach(span -> names.put(span.path("spanId").asString(), span.path("name").asString()));
    assertThat(spans)
        .extracting(span ->
            span.path("name").asString() + " in " + names.get(span.path("parentSpanId").asString()))
        .containsExactly(
            "task in nothing",
            "run worker in job task",
            "job task in task",
            "run gate in job task",
            "job task in task",
            "run review in job task",
            "job task in task");
    String trace = spans.getFirst().path("traceId").asString();
    assertThat(spans)
        .allSatisfy(span -> {
          assertThat(span.path("traceId").asString()).isEqualTo(trace).matches("[0-9a-f]{32}");
          assertThat(span.path("attributes").toString()).contains('"' + id + '"');
        });
    List<JsonNode> records = log.toString(UTF_8).lines().map(Json.MAPPER::readTree).toList();
    assertThat(records)
        .extracting(line -> line.path("task").asString() + line.path("trace_id").asString())
        .containsOnly(id + trace);
    assertThat(records.stream().skip(1).map(line -> line.path("run").asString()))
        .containsExactlyElementsOf(
            team.task(id).runs().stream().map(run -> run.id().toString()).toList());
    assertThat(
            Tallies.sum(
                Metric.COUNTERSIGN_RUNS_ENDED_TOTAL, RunView.Kind.GATE, RunView.Status.SUCCEEDED))
        .isEqualTo(gates + 1);
    assertThat(posted + log.toString(UTF_8)).doesNotContain("plums", "docs/");
  }

  @Test
  void aCollectorThatFailsCostsItsSpansAndTheDoctorSaysSo() throws IOException {
    HttpServer collector = collector(new ArrayList<>(), 500);
    Spans spans = Spans.start(get(Uplink.class), receiver(collector), "test");
    long dropped = spans.status().dropped();
    try (spans) {
      Happenings.submitted(
          new TeamId(UUID.randomUUID(), UUID.randomUUID()),
          "core",
          UUID.randomUUID(),
          "T-1",
          Instant.EPOCH);
    } finally {
      collector.stop(0);
    }

    assertThat(spans.status().dropped()).isEqualTo(dropped + 1);
    Check check = MonitoringCheckup.of(spans.status());
    assertThat(check.outcome()).isEqualTo(Check.Outcome.WARN);
    assertThat(check.detail()).contains("HTTP status 500");
  }

  @Test
  void aSiemPassesOnlyOnceItHasConfirmedSomething() {
    assertThat(
            Stream.of(
                    siem(MonitoringStatus.StreamState.UP_TO_DATE, null, null),
                    siem(MonitoringStatus.StreamState.UP_TO_DATE, Instant.EPOCH, null),
                    siem(MonitoringStatus.StreamState.BEHIND, Instant.EPOCH, null),
                    siem(MonitoringStatus.StreamState.FAILING, Instant.EPOCH, "It is away."))
                .map(siem -> MonitoringCheckup.of(siem).outcome().word()))
        .containsExactly("not-demonstrated", "pass", "warn", "fail");
  }

  private static MonitoringStatus.Siem siem(
      MonitoringStatus.StreamState state, Instant sent, String problem) {
    return new MonitoringStatus.Siem("tls://siem.test:6514", state, 0, 0, null, sent, problem);
  }

  @Test
  void aRecordStaysOneLineWhateverItHolds() {
    LogRecord record = new LogRecord(Level.SEVERE, "one\n{\"level\":\"info\"}");
    record.setThrown(new IllegalStateException("two"));

    String line = new JsonLog().format(record);

    assertThat(line).hasLineCount(1);
    assertThat(Json.MAPPER.readTree(line).path("level").asString()).isEqualTo("error");
    assertThat(Json.MAPPER.readTree(line).path("exception").asString())
        .contains("IllegalStateException: two");
  }

  @Test
  void onlyTheOperatorReadsTheMetricsAndTheyHaveAllThatTheChartNames() throws IOException {
    UUID organisation = TestDatabase.newOrganisation(get(Database.class));
    Caller member = Services.newPerson(organisation, false);
    Monitoring monitoring = get(Monitoring.class);
    assertThatThrownBy(() -> monitoring.metrics(member)).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> monitoring.status(member)).isInstanceOf(Refusal.class);
    Caller operator = Services.newPerson(organisation, true);
    assertThat(monitoring.status(operator))
        .isEqualTo(new MonitoringStatus(null, false, null, null));

    MonitoringSettings withSiem =
        new MonitoringSettings(
            null,
            false,
            null,
            new Receiver(
                URI.create("tls://siem.test"),
                Target.parse("siem.test", 6514).orElseThrow(),
                null));
    String text;
    try (var _ = Services.replacing(Map.of(MonitoringSettings.class, () -> withSiem))) {
      text = whole(() -> get(Monitoring.class).metrics(operator));
    }

    assertThat(text.lines().filter(line -> !line.startsWith("#")))
        .allMatch(line -> line.matches("[a-z_]+(\\{([a-z]+=\"[a-zI0-9.+-]+\",?)+})? [0-9.]+"))
        .hasSizeLessThan(400);
    assertThat(Metric.values()).allMatch(metric -> text.contains("# TYPE " + metric.word() + " "));
    for (String file : List.of("alerts.yaml", "dashboard.json")) {
      String chart =
          Files.readString(CHART.resolve(file))
              .replace("\\\"", "\"")
              .replace("job=\"countersign\"", "");
      List<MatchResult> named =
          Pattern.compile("\\b((?:countersign|jvm|process)_[a-z_]+)(?:\\{([^}]*)})?")
              .matcher(chart)
              .results()
              .toList();
      assertThat(named).hasSizeGreaterThan(10);
      for (MatchResult metric : named) {
        List<String> labels =
            Pattern.compile("[a-z]+=\"[a-z-]+\"")
                .matcher(Objects.toString(metric.group(2), ""))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(text.lines())
            .as(metric.group())
            .anyMatch(line ->
                line.matches(metric.group(1) + "[{ ].*")
                    && labels.stream().allMatch(line::contains));
      }
    }
  }

  @Test
  void aHistogramsBucketsAddUp() {
    Metric.COUNTERSIGN_REQUEST_SECONDS.took(Duration.ofSeconds(1));
    Metric.COUNTERSIGN_REQUEST_SECONDS.took(Duration.ofHours(2));

    assertThat(new Scrape().text())
        .contains(
            "countersign_request_seconds_bucket{le=\"0.25\"} 0\ncountersign_request_seconds_bucket{le=\"1\"} 1\n",
            "countersign_request_seconds_bucket{le=\"+Inf\"} 2\ncountersign_request_seconds_sum 7201\ncountersign_request_seconds_count 2\n");
  }

  @Test
  void theCachesAreAddedUpApartAndNoLinkIsFollowed() {
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        "mkdir -p cache/git/a cache/server runs; printf 12345 > cache/git/a/pack; printf 12 > cache/server/jar; ln -s ../cache runs/link");

    assertThat(DiskUsage.of(new Home(folder)))
        .containsEntry(Metric.Folder.CLONES, 5L)
        .containsEntry(Metric.Folder.OTHER_CACHES, 2L)
        .containsEntry(Metric.Folder.SNAPSHOTS, 0L)
        .containsEntry(Metric.Folder.RUNS, (long) "../cache".length());
  }

  @Test
  void thePortWantsItsToken() throws Exception {
    try (MetricsPort port =
            new MetricsPort(
                new MonitoringSettings.Metrics("127.0.0.1", 0, "plum"), () -> "up 1\n");
        HttpClient client = HttpClient.newHttpClient()) {
      List<String> answers = new ArrayList<>();
      for (String call :
          List.of(
              "/metrics Bearer plum", "/metrics Bearer pear", "/metrics Bearer", "/ Bearer plum")) {
        String[] parts = call.split(" ", 2);
        HttpResponse<String> answer =
            client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port.port() + parts[0]))
                    .header("Authorization", parts[1])
                    .build(),
                HttpResponse.BodyHandlers.ofString());
        answers.add(answer.statusCode() + answer.body());
      }
      assertThat(answers).containsExactly("200up 1\n", "401", "401", "404");
    }
  }

  /** A scrape leaves out what a busy machine has not read in time. */
  private static String whole(Supplier<String> scrape) {
    return Stream.generate(scrape)
        .limit(30)
        .filter(text -> text.contains("countersign_database_up 1") && text.contains("disk_used"))
        .findFirst()
        .orElseThrow();
  }

  private static HttpServer collector(List<String> posted, int status) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/v1/traces",
        exchange -> {
          try (exchange) {
            posted.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(status, -1);
          }
        });
    server.start();
    return server;
  }

  private static Receiver receiver(HttpServer collector) {
    String url = "http://127.0.0.1:%d/v1/traces".formatted(collector.getAddress().getPort());
    return new Receiver(URI.create(url), Target.ofUrl(url).orElseThrow(), null);
  }
}
