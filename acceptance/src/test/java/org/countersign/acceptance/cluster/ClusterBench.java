package org.countersign.acceptance.cluster;

import static org.countersign.acceptance.cluster.Cluster.CLIENT;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.acceptance.Bench;
import org.countersign.acceptance.SampleTeam;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** Times the start of runs on the installed chart against bare pods, and then a burst of tasks. */
public final class ClusterBench {
  private static final int ROUNDS = 11;
  private static final int BURST = 30;
  private static final String NOW = "echo at=$(date +%s%3N)";

  private ClusterBench() {}

  public static List<Bench.Row> measure() throws Exception {
    System.err.println("Installing the chart");
    try (Release release = new Release("runs.warmPods=1")) {
      SampleTeam team = release.apply(release.team().worker(NOW));
      List<Long> bare = new ArrayList<>();
      List<Long> reported = new ArrayList<>();
      List<Long> beside = new ArrayList<>();
      List<Long> cold = new ArrayList<>();
      List<Long> warm = new ArrayList<>();
      // The first rounds make the namespace, and load each server's classes.
      for (int round = -3; round < ROUNDS; round++) {
        if (round == 0) {
          List.of(bare, reported, beside, cold, warm).forEach(List::clear);
        }
        // No warm pod has a time limit that no run has had.
        team.worker.put("limits", Map.of("time", (100 + round) + "m"));
        team.apply();
        Bare pod = barePod(release, false);
        bare.add(pod.command());
        reported.add(pod.ready());
        beside.add(barePod(release, true).command());
        cold.add(run(release, team));
        // Each server has a pool of its own, and either may get a task.
        for (boolean wasWarm = false; !wasWarm; ) {
          Set<String> waiting = names(release);
          long millis = run(release, team);
          wasWarm = !names(release).containsAll(waiting);
          if (wasWarm) {
            warm.add(millis);
          }
        }
        Cluster.runPods(release.name)
            .forEach(idle -> CLIENT.pods().resource(idle).withGracePeriod(1).delete());
        System.err.printf(
            "Bare %d ms, cold %d ms, warm %d ms%n", bare.getLast(), cold.getLast(), warm.getLast());
      }
      System.err.printf(
          "Medians: bare %.0f ms, and ready after %.0f ms; with an idle sidecar %.0f ms; cold %.0f ms%n",
          median(bare), median(reported), median(beside), median(cold));
      return List.of(
          Bench.Row.of(
              "a cold run's start against a bare pod's being ready",
              median(cold) / median(reported),
              1.5,
              "x"),
          Bench.Row.of(
              "the same against that pod's command", median(cold) / median(bare), 1.5, "x"),
          Bench.Row.of("a warm run's start, median", median(warm), 300, "ms"),
          burst(release));
    }
  }

  private static Bench.Row burst(Release release) {
    SampleTeam team = release.apply(release.team());
    long began = System.nanoTime();
    List<String> tasks =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> team.submit(SampleTeam.BRIEF), Thread::startVirtualThread))
            .limit(BURST)
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    long waiting = tasks.stream().filter(id -> team.show(id).waiting() != null).count();
    long unfinished =
        tasks.stream().filter(id -> settled(team, id).state() != TaskState.READY).count();
    System.err.printf(
        "%d tasks at once: %d waited in the queue, and all had ended after %.0f s%n",
        BURST, waiting, (System.nanoTime() - began) / 1e9);
    return new Bench.Row(
        "of 30 tasks submitted at once, not ready",
        unfinished,
        0,
        "",
        0,
        unfinished == 0 && waiting > 0);
  }

  /** From the request that makes a pod to its command, and to the cluster's word that it runs. */
  private record Bare(long command, long ready) {}

  private static Bare barePod(Release release, boolean sidecar) throws InterruptedException {
    Pod wanted =
        Cluster.plainPod(release.name, Cluster.fresh("bare"), "sh", "-c", NOW + "; exec sleep 600");
    if (sidecar) {
      // One that only sleeps shows what Kubernetes itself takes for a native sidecar.
      wanted
          .getSpec()
          .setInitContainers(
              List.of(
                  new ContainerBuilder(wanted.getSpec().getContainers().getFirst())
                      .withName("idle")
                      .withRestartPolicy("Always")
                      .withCommand("sleep", "600")
                      .build()));
    }
    calm(release);
    long asked = System.currentTimeMillis();
    Pod pod = Cluster.started(wanted);
    long ready = System.currentTimeMillis() - asked;
    long command = printedTime(CLIENT.pods().resource(pod).inContainer("main").getLog()) - asked;
    CLIENT.resource(pod).delete();
    Thread.sleep(2000);
    return new Bare(command, ready);
  }

  /** From the run's entry in the ledger to its command. */
  private static long run(Release release, SampleTeam team) throws InterruptedException {
    calm(release);
    String id = team.submit("Class: analysis\nObjective: Say the time.");
    Thread.sleep(2000);
    TaskView task = settled(team, id);
    long millis =
        printedTime(team.logs(task.id())) - task.runs().getFirst().startedAt().toEpochMilli();
    calm(release);
    return millis;
  }

  /** Asks seldom, as asking takes the processor from what is measured. */
  private static TaskView settled(SampleTeam team, String id) {
    while (true) {
      TaskView task = team.show(id);
      if (!task.state().isMoving()) {
        return task;
      }
      LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
    }
  }

  /** Waits until no pod is starting or being deleted. */
  private static void calm(Release release) throws InterruptedException {
    while (CLIENT
        .pods()
        .inAnyNamespace()
        .withLabel("countersign/installation", release.name)
        .withLabel("countersign/pod")
        .list()
        .getItems()
        .stream()
        .anyMatch(
            pod -> pod.isMarkedForDeletion() || !pod.getStatus().getPhase().equals("Running"))) {
      Thread.sleep(500);
    }
    // A node looks at its containers once a second, and a start must not keep step with that.
    Thread.sleep(300 + ThreadLocalRandom.current().nextInt(1000));
  }

  private static Set<String> names(Release release) {
    return Cluster.runPods(release.name).stream()
        .map(pod -> pod.getMetadata().getName())
        .collect(Collectors.toSet());
  }

  private static long printedTime(String log) {
    return Pattern.compile("at=(\\d{13})")
        .matcher(log)
        .results()
        .mapToLong(time -> Long.parseLong(time.group(1)))
        .findFirst()
        .orElseThrow(() -> new AssertionError(log));
  }

  private static double median(List<Long> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
