package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Runner;

/** Whether the runner starts a sandbox, brings its result back and holds its limits. */
@Service
final class RunnerCheckup implements Checkup {

  private final Runner runner;
  private final Trials trials;

  @Inject
  RunnerCheckup(Runner runner, Trials trials) {
    this.runner = runner;
    this.trials = trials;
  }

  @Override
  public String subject() {
    return "runner";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    return List.of(trial(operator), limits());
  }

  private Check trial(Caller operator) {
    String name = "trial run";
    try (Trials.Trial trial = trials.open(operator)) {
      Trials.Result result =
          trial.run(List.of("sh", "-c", "touch result && exit 7"), Map.of(), List.of());
      return result.ending().exitCode() == 7
              && Files.exists(trial.folder("workspace").resolve("result"))
          ? Check.pass(
              name,
              "The %s runner ran a command, and brought back its file and its exit status."
                  .formatted(runner.name()))
          : Check.fail(
              name, result.explanation(), "Check that the sandbox has a shell and coreutils.");
    } catch (Refusal refusal) {
      return Check.fail(name, refusal.reason(), refusal.remedy());
    }
  }

  private Check limits() {
    String name = "run limits";
    try {
      List<String> unheld = runner.unheldLimits(Limits.defaults());
      return unheld.isEmpty()
          ? Check.pass(name, "The runner holds every default limit.")
          : Check.warn(
              name, String.join("\n", unheld), "Give the server's user a cgroup of its own.");
    } catch (Refusal refusal) {
      return Check.notDemonstrated(name, refusal.reason(), refusal.remedy());
    }
  }
}
