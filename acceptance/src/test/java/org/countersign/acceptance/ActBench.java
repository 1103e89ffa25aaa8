package org.countersign.acceptance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.countersign.core.Json;

/**
 * What an entry costs an act. It is measured in a JVM of its own, with the fixtures of the
 * services' tests.
 */
final class ActBench {
  private ActBench() {}

  static List<Bench.Row> measure() throws IOException {
    System.err.println("Running acts with and without their entries");
    Path built = Installation.CHECKOUT.resolve("server/app/target");
    String classes = "test-classes:classes:" + Files.readString(built.resolve("classpath")).strip();
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    List<String> command =
        List.of(
            java,
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classes,
            "org.countersign.app.task.EntryBench");
    List<Bench.Row> rows = new ArrayList<>();
    // The container adds a line as it stops.
    String printed =
        Ran.program(built, Map.of(), command).exits(0).out().lines().findFirst().orElseThrow();
    Json.MAPPER
        .readTree(printed)
        .forEachEntry((name, rates) -> {
          double without = rates.path("without").asDouble();
          double with = rates.path("with").asDouble();
          System.err.printf(
              Locale.ROOT, "%s: %.0f a second without an entry, %.0f with%n", name, without, with);
          rows.add(Bench.Row.of("time with an entry: " + name, without / with, 2, "x"));
        });
    return rows;
  }
}
