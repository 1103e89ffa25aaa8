package org.countersign.app.task;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.monitoring.Work;
import org.countersign.core.flow.Event;

/** Runs steps at the same time. None outlives the call, however it ends. */
final class SideBySide {
  private SideBySide() {}

  static Event.Joined run(List<String> steps, int atOnce, Function<String, Event.Result> step) {
    // Platform threads, as a job's own is: a sandbox dies with the thread that started it.
    try (ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.min(atOnce, steps.size()), Thread.ofPlatform().name("branch-", 1).factory())) {
      List<Future<Event.Result>> ended =
          threads.invokeAll(
              steps.stream()
                  .<Callable<Event.Result>>map(id -> Work.carried(() -> step.apply(id)))
                  .toList());
      SequencedMap<String, Event.Result> results = new LinkedHashMap<>();
      for (int i = 0; i < steps.size(); i++) {
        results.put(steps.get(i), ended.get(i).get());
      }
      return new Event.Joined(results);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobAbandoned("The server is stopping.");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }
}
