package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.countersign.core.Json;

/** Each page and list, on a server with 100,000 tasks and on one with a tenth of them, in turns. */
final class ScaleBench {
  private static final int WARM_UP = 10;
  private static final int SAMPLES = 60;
  private static final String TEAM = "/teams/" + Showcase.TEAM;

  /** Beside each GET route that lists. */
  private static final List<String> FURTHER_LISTS =
      List.of(
          "/inbox",
          "/overview",
          "/people/record",
          TEAM + "/spend",
          TEAM + "/tasks?state=ready",
          TEAM + "/tasks?search=refund",
          TEAM + "/tasks/T-5/steps",
          TEAM + "/tasks/T-5/logs",
          TEAM + "/ledger/entries?chain=T-2",
          // These find little, and that only among the oldest.
          TEAM + "/tasks?search=partial",
          TEAM + "/ledger/entries?words=legal",
          TEAM + "/ledger/entries?kind=halt",
          TEAM + "/ledger/entries?actor=nobody",
          TEAM + "/ledger/entries?to=2020-01-01");

  private record Server(Installation installation, PageLoader console, List<String> pages) {
    static Server with(Installation installation, int tasks) throws SQLException {
      installation.up();
      Showcase showcase = Showcase.on(installation);
      new History(installation, tasks).write();
      return new Server(
          installation,
          new PageLoader(installation),
          // Opening that page starts an audit, which reads the whole ledger beside what is measured
          // next.
          showcase.addresses().stream().filter(page -> !page.endsWith("/audit")).toList());
    }

    double list(String path) {
      long start = System.nanoTime();
      HttpResponse<String> answer = installation.api("GET", path, "");
      double millis = (System.nanoTime() - start) / 1e6;
      assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
      return millis;
    }
  }

  private record Times(String name, double tenth, double whole) {
    double growth() {
      return whole / tenth;
    }
  }

  private ScaleBench() {}

  static List<Bench.Row> measure() throws IOException {
    System.err.printf("Filling two servers with %d organisations each%n", History.ORGANISATIONS);
    try (Installation small = new Installation();
        Installation large = new Installation()) {
      Server tenth = Server.with(small, 100);
      Server whole = Server.with(large, 1000);
      List<Times> all = new ArrayList<>();
      for (int i = 0; i < whole.pages().size(); i++) {
        int page = i;
        all.add(
            time(
                "page " + whole.pages().get(i),
                tenth,
                whole,
                server -> server.console().load(server.pages().get(page))));
      }
      for (String list : lists(large)) {
        all.add(time("list " + list, tenth, whole, server -> server.list(list)));
      }
      Times slowest = Collections.max(all, Comparator.comparingDouble(Times::whole));
      Times steepest = Collections.max(all, Comparator.comparingDouble(Times::growth));
      System.err.printf(
          "Of %d, the slowest is %s, and the steepest %s%n",
          all.size(), slowest.name(), steepest.name());
      return List.of(
          Bench.Row.of("page or list at 100,000 tasks, p95, slowest", slowest.whole(), 200, "ms"),
          Bench.Row.of(
              "the same against a tenth of the data, steepest", steepest.growth(), 2, "x"));
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private static List<String> lists(Installation installation) {
    Stream<String> routes =
        Json.MAPPER
            .readTree(installation.api("GET", "/openapi.json", "").body())
            .path("paths")
            .propertyStream()
            .filter(
                route -> route.getValue().at("/get/operationId").asString("").startsWith("list"))
            .map(route -> route.getKey().replace("{team}", Showcase.TEAM));
    return Stream.concat(routes, FURTHER_LISTS.stream()).toList();
  }

  private static Times time(
      String name, Server tenth, Server whole, ToDoubleFunction<Server> once) {
    double[] small = new double[SAMPLES];
    double[] large = new double[SAMPLES];
    for (int i = -WARM_UP; i < SAMPLES; i++) {
      small[Math.max(0, i)] = once.applyAsDouble(tenth);
      large[Math.max(0, i)] = once.applyAsDouble(whole);
    }
    Times times = new Times(name, p95(small), p95(large));
    System.err.printf(
        Locale.ROOT, "%6.1f ms, with a tenth %6.1f ms  %s%n", times.whole(), times.tenth(), name);
    return times;
  }

  private static double p95(double[] samples) {
    return Arrays.stream(samples).sorted().toArray()[samples.length * 95 / 100 - 1];
  }
}
