package org.countersign.acceptance.faults;

import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.acceptance.Bench;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.acceptance.SampleTeam;

/** People take tasks to a merge on two replicas, while faults befall the site in a seeded order. */
public final class FaultRun {
  private static final int PEOPLE = 8;

  /** {@code retries} counts the reasons for which a person had to retry a task. */
  record Outcome(int merged, int faults, Map<String, Long> retries, List<String> findings) {}

  private final Site site;
  private final int tasks;
  private final long seed;
  private final List<Workplace> places;
  private final List<Errand> errands = new CopyOnWriteArrayList<>();
  private final AtomicInteger begun = new AtomicInteger();

  /** Tasks are let in step with the faults, so that each fault meets some. */
  private final Semaphore due = new Semaphore(0);

  private FaultRun(Site site, int tasks, long seed) {
    this.site = site;
    this.tasks = tasks;
    this.seed = seed;
    // The last team's money runs out on the way.
    places =
        IntStream.of(1000 * tasks, 1000 * tasks, 1000 * tasks, tasks / 5)
            .mapToObj(calls -> Workplace.at(site, calls))
            .toList();
  }

  /** The long form, for {@code countersign bench faults}. */
  public static List<Bench.Row> measure() throws Exception {
    Outcome outcome =
        run(
            Integer.getInteger("faults.tasks", 1000),
            Integer.getInteger("faults.rounds", 8),
            Long.getLong("faults.seed", 1));
    System.err.printf(
        "%d merged, through %d faults. People retried:%n", outcome.merged(), outcome.faults());
    outcome.retries().forEach((reason, times) -> System.err.printf("%5d %s%n", times, reason));
    outcome.findings().forEach(System.err::println);
    int findings = outcome.findings().size();
    return List.of(
        new Bench.Row("findings after the fault run", findings, 0, "", findings, findings == 0));
  }

  /** In each round each fault befalls once. */
  static Outcome run(int tasks, int rounds, long seed) throws Exception {
    try (Site site = new Site()) {
      return new FaultRun(site, tasks, seed).through(rounds);
    }
  }

  private Outcome through(int rounds) throws Exception {
    Random random = new Random(seed);
    List<Fault> faults =
        new ArrayList<>(
            Collections.nCopies(rounds, List.of(Fault.values())).stream()
                .flatMap(List::stream)
                .toList());
    Collections.shuffle(faults, random);
    Map<Workplace, Path> checkpoints = new HashMap<>();
    try (ExecutorService people = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> busy =
          Stream.<Future<?>>generate(() -> people.submit(this::work)).limit(PEOPLE).toList();
      int step = tasks / faults.size();
      try {
        for (int i = 0; i < faults.size(); i++) {
          if (i == faults.size() / 2) {
            places.forEach(place -> checkpoints.put(place, checkpoint(place.team())));
          }
          int later = step / 3;
          due.release(step - later);
          int done = i * step + Math.max(1, step - later - PEOPLE / 2);
          while (errands.size() < done && busy.stream().noneMatch(Future::isDone)) {
            Fault.last(Duration.ofMillis(100));
          }
          due.release(later);
          System.err.printf(
              "%tT  %d of %d tasks done: %s%n",
              LocalTime.now(ZoneOffset.UTC), errands.size(), tasks, faults.get(i));
          faults.get(i).befall(site, site.replicas.get(random.nextInt(2)), random);
        }
      } finally {
        due.release(tasks);
      }
      for (Future<?> person : busy) {
        person.get();
      }
    }
    return judge(faults.size(), checkpoints);
  }

  private void work() {
    for (int number = begun.incrementAndGet(); number <= tasks; number = begun.incrementAndGet()) {
      due.acquireUninterruptibly();
      Person person =
          new Person(
              site, places.get(number % places.size()).team().name, new Random(seed + number));
      errands.add(
          person.pursue(
              "docs/note-%d.md".formatted(number),
              number % 11 == 0 ? Errand.Wish.WITHHOLD : Errand.Wish.MERGE));
    }
  }

  private Path checkpoint(SampleTeam team) {
    Path file = team.folder().resolve("checkpoint");
    Installation.await(
        "a checkpoint",
        () -> {
          Ran ran = site.installation.cli("ledger", "checkpoint", "--team", team.name);
          SampleTeam.write(file, ran.out());
          return ran.exit() == 0;
        });
    return file;
  }

  private Outcome judge(int faults, Map<Workplace, Path> checkpoints) {
    site.awaitCalm();
    Inquest inquest = new Inquest(site, errands);
    List<String> findings = new ArrayList<>();
    places.forEach(place -> findings.addAll(inquest.into(place, checkpoints.get(place))));
    // A task whose acknowledgement was lost may still be on its way.
    for (int second = 0; second < 90 && !inquest.leftOfSandboxes().isEmpty(); second++) {
      Fault.last(Duration.ofSeconds(1));
    }
    findings.addAll(inquest.leftOfSandboxes());
    return new Outcome(
        places.stream()
            .mapToInt(place ->
                Integer.parseInt(
                        place.team().remoteGit("rev-list", "--count", "--first-parent", "main"))
                    - 1)
            .sum(),
        faults,
        errands.stream()
            .flatMap(errand -> errand.retries().stream())
            .collect(
                Collectors.groupingBy(
                    reason -> reason.replaceAll("[-0-9a-f]*\\d[-0-9a-f]*", "N"),
                    TreeMap::new,
                    Collectors.counting())),
        findings);
  }
}
