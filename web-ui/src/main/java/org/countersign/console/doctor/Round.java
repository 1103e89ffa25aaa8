package org.countersign.console.doctor;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.console.page.Failures;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Examination;
import org.jspecify.annotations.Nullable;

/** One visit's run through the doctor's subjects, off the request thread. */
final class Round {
  enum Phase {
    IDLE,
    WAITING,
    RUNNING,
    DONE
  }

  record Step(String subject, Phase phase, @Nullable Examination result) {
    boolean isOpen() {
      return phase == Phase.WAITING || phase == Phase.RUNNING;
    }
  }

  private final List<String> subjects;
  private final Function<String, Examination> doctor;
  private final Map<String, Step> steps = new LinkedHashMap<>();

  Round(List<String> subjects, Function<String, Examination> doctor) {
    this.subjects = subjects;
    this.doctor = doctor;
    subjects.forEach(subject -> set(subject, Phase.IDLE, null));
  }

  synchronized void start() {
    if (steps.values().stream().noneMatch(Step::isOpen)) {
      subjects.forEach(subject -> set(subject, Phase.WAITING, null));
      Thread.ofPlatform().daemon().name("doctor").start(() -> subjects.forEach(this::examine));
    }
  }

  synchronized List<Step> steps() {
    return List.copyOf(steps.values());
  }

  List<Examination> done() {
    return steps().stream().flatMap(step -> Stream.ofNullable(step.result())).toList();
  }

  private void examine(String subject) {
    set(subject, Phase.RUNNING, null);
    try {
      set(subject, Phase.DONE, doctor.apply(subject));
    } catch (RuntimeException failure) {
      Check check = Check.notDemonstrated(subject, Failures.explain(failure), "");
      set(subject, Phase.DONE, new Examination(subject, true, List.of(check)));
    }
  }

  private synchronized void set(String subject, Phase phase, @Nullable Examination result) {
    steps.put(subject, new Step(subject, phase, result));
  }
}
