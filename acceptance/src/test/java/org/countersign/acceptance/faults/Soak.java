package org.countersign.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.countersign.acceptance.Bench;
import org.countersign.acceptance.SampleTeam;
import org.countersign.core.task.TaskState;

/**
 * An hour of steady work on two replicas. What each holds in the last quarter is set against the
 * second.
 */
public final class Soak {
  private static final Duration BETWEEN_TASKS = Duration.ofSeconds(6);
  private static final int TASKS_A_SAMPLE = 10;
  private static final double FLAT = 1.15;

  private Soak() {}

  public static List<Bench.Row> measure() throws Exception {
    int minutes = Integer.getInteger("soak.minutes", 60);
    try (Site site = new Site()) {
      List<Workplace> places = Stream.generate(() -> Workplace.at(site, 100_000)).limit(2).toList();
      List<ProcessHandle> servers = servers(site);
      List<List<Vitals>> samples = new ArrayList<>();
      Instant start = Instant.now();
      for (int number = 1; samples.size() < minutes; number++) {
        Fault.last(Duration.between(Instant.now(), start.plus(BETWEEN_TASKS.multipliedBy(number))));
        SampleTeam team = places.get(number % places.size()).team();
        Errand errand =
            new Person(site, team.name, new Random(number))
                .pursue("docs/note-%d.md".formatted(number), Errand.Wish.MERGE);
        assertThat(team.show(errand.task()).state()).isEqualTo(TaskState.MERGED);
        if (number % TASKS_A_SAMPLE == 0) {
          samples.add(site.replicas.stream().map(Vitals::of).toList());
          System.err.printf("minute %d: %s%n", samples.size(), samples.getLast());
        }
      }
      assertThat(servers(site)).as("none was started again").isEqualTo(servers);
      return List.of(
          row("heap", samples, Vitals::heapMebibytes, "MiB"),
          row("threads", samples, Vitals::threads, ""),
          row("file handles", samples, Vitals::handles, ""),
          row("cached files", samples, Vitals::cacheFiles, ""),
          row("caches", samples, Vitals::cacheMebibytes, "MiB"));
    }
  }

  private static List<ProcessHandle> servers(Site site) {
    return site.replicas.stream().map(replica -> replica.server().orElseThrow()).toList();
  }

  private static Bench.Row row(
      String name, List<List<Vitals>> samples, ToDoubleFunction<Vitals> figure, String unit) {
    int quarter = samples.size() / 4;
    double early = mean(samples.subList(quarter, 2 * quarter), figure);
    double late = mean(samples.subList(3 * quarter, samples.size()), figure);
    return Bench.Row.of(
        name + " at the end of a soak", late, Math.round(early * FLAT * 100) / 100.0, unit);
  }

  private static double mean(List<List<Vitals>> samples, ToDoubleFunction<Vitals> figure) {
    return samples.stream().flatMap(List::stream).mapToDouble(figure).average().orElseThrow();
  }
}
