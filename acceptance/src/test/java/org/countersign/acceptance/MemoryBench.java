package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.app.memory.Backlog;
import org.countersign.app.memory.Extracts;
import org.countersign.app.memory.Index;
import org.countersign.app.store.Database;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Extract;
import org.countersign.core.memory.Item;
import org.countersign.core.team.DataClass;
import tools.jackson.databind.JsonNode;

/** Search and the extract of a run, in one team with 100,000 tasks and as many receipts. */
final class MemoryBench {
  private static final int TASKS = 100_000;
  private static final int PAGES = 100;
  private static final int WORDS = 5000;
  private static final int FOLDERS = 200;
  private static final int WARM_UP = 20;
  private static final int SAMPLES = 60;
  private static final List<String> ENDINGS = List.of("", "", "s", "ing", "ed", "ung", "er");

  private final Random random = new Random(28);
  private final List<String> vocabulary =
      IntStream.range(0, WORDS).mapToObj(this::invented).toList();

  private MemoryBench() {}

  static List<Bench.Row> measure() throws IOException {
    try (Installation installation = new Installation()) {
      installation.up();
      return new MemoryBench().measure(installation);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private List<Bench.Row> measure(Installation installation) throws SQLException {
    SampleTeam sample = new SampleTeam(installation).apply();
    sample.approve(sample.run(SampleTeam.BRIEF));
    String root = "/teams/" + sample.name;
    for (int page = 0; page < PAGES; page++) {
      ask(
          installation,
          "POST",
          root + "/pages",
          Json.write(
              Map.of("title", text(4), "text", text(200), "paths", List.of(folder() + "/**"))));
    }
    UUID organisation =
        UUID.fromString(ask(installation, "GET", "/organisations/own", "").path("id").asString());
    DatabaseSettings settings = DatabaseSettings.of(installation.home());
    try (Database database = new Database(installation.home());
        Connection owner =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        Statement sql = owner.createStatement()) {
      owner.setSchema("countersign");
      sql.execute("set app.tenant = '%s'".formatted(organisation));
      copyTheFirstTask(owner);
      TeamId team = database.call(organisation, Access::all).getFirst();
      sql.execute("analyze task, task_files");
      long start = System.nanoTime();
      new Backlog(database).index(team);
      System.err.printf(
          "Indexed %d tasks in %d s%n", TASKS, (System.nanoTime() - start) / 1_000_000_000);
      sql.execute("analyze memory_item, memory_term");

      Map<String, Supplier<String>> searches = new LinkedHashMap<>();
      searches.put("a common word", () -> common());
      searches.put(
          "four common words", () -> String.join(" ", common(), common(), common(), common()));
      searches.put("a rare word", () -> rare());
      searches.put("a common and a rare word", () -> common() + " " + rare());
      searches.put("a word of one task", () -> "ticket" + (2 + random.nextInt(TASKS - 1)));
      searches.put("a word's beginning", () -> common().substring(0, 3) + "*");
      double slowest = 0;
      for (var search : searches.entrySet()) {
        slowest =
            Math.max(
                slowest,
                p95(
                    search.getKey(),
                    _ ->
                        assertThat(
                                ask(
                                        installation,
                                        "GET",
                                        root
                                            + "/memory/search?words="
                                            + URLEncoder.encode(search.getValue().get(), UTF_8),
                                        "")
                                    .path("hits"))
                            .isNotEmpty()));
      }
      double links =
          p95(
              "links",
              _ ->
                  assertThat(
                          ask(
                                  installation,
                                  "GET",
                                  root + "/memory/links/T-" + (2 + random.nextInt(TASKS - 1)),
                                  "")
                              .path("same_paths"))
                      .isNotEmpty());
      UUID task =
          database.call(
              organisation,
              tx ->
                  tx.one(
                      "select id from task where number = 1", row -> row.getObject(1, UUID.class)));
      double extract =
          p95(
              "extract",
              turn -> assertThat(extract(database, team, task, turn).ids()).hasSizeGreaterThan(4));
      return List.of(
          Bench.Row.of("search at 100,000 tasks, p95, slowest kind", slowest, 100, "ms"),
          Bench.Row.of("a run's extract at 100,000 tasks, p95", extract, 100, "ms"),
          Bench.Row.of("a task's links at 100,000 tasks, p95", links, 100, "ms"));
    }
  }

  private Extract extract(Database database, TeamId team, UUID task, int turn) {
    Item brief =
        new Item(
            Item.Kind.TASK,
            "T-1",
            text(8),
            text(60),
            DataClass.INTERNAL,
            "app",
            List.of(folder() + "/**", folder() + "/**"),
            null,
            Instant.EPOCH);
    return database.call(
        team.organisation(),
        tx ->
            Extracts.of(
                new Index(tx, team),
                new Extracts.Occasion(task, turn, "bench"),
                brief,
                Audience.ofRun(DataClass.INTERNAL, "app", "T-1", false, true)));
  }

  private void copyTheFirstTask(Connection owner) throws SQLException {
    String copies =
        """
        with twin as (
          select *, gen_random_uuid() id from unnest(?::text[], ?::text[], ?::text[], ?::text[])
            with ordinality twin (objective, criteria, summary, folder, place)),
        tasks as (
          insert into task select (copy).* from (
            select jsonb_populate_record(task, jsonb_build_object('id', twin.id, 'number', place + 1,
              'objective', twin.objective, 'paths', json_build_array(folder || '/**')::text,
              'brief', format(E'Paths: %s/**\\nObjective: %s\\nAcceptance criteria:\\n- %s', folder, twin.objective, criteria),
              'progress', jsonb_set(progress::jsonb, '{summary}', to_jsonb(summary))::text)) as copy
            from task, twin where number = 1 offset 0) copies),
        counted as (update team set tasks_submitted = 1 + (select count(*) from twin))
        insert into task_files (task_id, paths) select id, array[folder || '/File' || place % 20 || '.java'] from twin
        """;
    List<IntFunction<String>> columns =
        List.of(_ -> text(6), n -> text(14) + " ticket" + n, _ -> text(20), _ -> folder());
    try (PreparedStatement insert = owner.prepareStatement(copies)) {
      for (int column = 0; column < columns.size(); column++) {
        insert.setObject(
            column + 1,
            IntStream.rangeClosed(2, TASKS).mapToObj(columns.get(column)).toArray(String[]::new));
      }
      insert.execute();
    }
  }

  private static double p95(String name, IntConsumer once) {
    double[] millis = new double[SAMPLES];
    for (int i = -WARM_UP; i < SAMPLES; i++) {
      long start = System.nanoTime();
      once.accept(i);
      millis[Math.max(0, i)] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    double p95 = millis[SAMPLES * 95 / 100 - 1];
    System.err.printf(
        Locale.ROOT, "%6.1f ms, median %6.1f ms  %s%n", p95, millis[SAMPLES / 2], name);
    return p95;
  }

  private static JsonNode ask(Installation installation, String method, String path, String body) {
    HttpResponse<String> answer = installation.api(method, path, body);
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
    return Json.MAPPER.readTree(answer.body());
  }

  /** By Zipf's law: the word of rank n comes 1/n as often as the first. */
  private String text(int words) {
    return Stream.generate(() -> vocabulary.get((int) Math.pow(WORDS, random.nextDouble()) - 1))
        .limit(words)
        .collect(Collectors.joining(" "));
  }

  private String common() {
    return vocabulary.get(random.nextInt(5));
  }

  private String rare() {
    return vocabulary.get(WORDS / 2 + random.nextInt(WORDS / 4));
  }

  private String folder() {
    return "src/part" + random.nextInt(FOLDERS);
  }

  /** With an ending that some of the stemmers take off, so that it has several stems. */
  private String invented(int rank) {
    StringBuilder word = new StringBuilder();
    for (int syllable = 0; syllable < 3; syllable++) {
      word.append("bdfgklmnprstv".charAt(random.nextInt(13)))
          .append("aeiou".charAt(random.nextInt(5)));
    }
    return word + "k" + ENDINGS.get(rank % ENDINGS.size());
  }
}
