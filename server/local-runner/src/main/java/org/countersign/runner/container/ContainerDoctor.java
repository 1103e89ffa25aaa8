package org.countersign.runner.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.core.Home;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Check.Outcome;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.runner.Folders;
import org.countersign.runner.RunnerDoctor;

/** Finds what stands in the container runner's way. It leaves nothing in the home. */
public final class ContainerDoctor {
  private ContainerDoctor() {}

  public static List<Check> checks(
      Home home, RunnerSettings settings, Map<String, String> environment) {
    Path scratch;
    try {
      // Init is run from there, which the temporary folder may not allow.
      scratch = Files.createTempDirectory(home.root(), "doctor");
    } catch (IOException e) {
      return List.of(RunnerDoctor.cannotPrepare(e));
    }
    try {
      return checks(settings, new ContainerRunner(new Home(scratch), settings, environment));
    } finally {
      Folders.delete(scratch);
    }
  }

  private static List<Check> checks(RunnerSettings settings, ContainerRunner runner) {
    List<Check> checks = new ArrayList<>();
    checks.add(RunnerDoctor.attempt(settings.engine(), () -> describe(runner.facts())));
    if (checks.getLast().outcome() == Outcome.FAIL) {
      return checks;
    }
    checks.add(RunnerDoctor.attempt("image", () -> settings.image() + " is " + runner.imageId()));
    if (checks.getLast().outcome() == Outcome.PASS) {
      checks.add(RunnerDoctor.trial(runner));
    }
    checks.addAll(
        RunnerDoctor.limits(runner.unheld(Limits.defaults()), ContainerRunner.CGROUP_REMEDY));
    return checks;
  }

  private static String describe(EngineFacts facts) {
    return facts.version() + (facts.rootless() ? ", rootless" : ", as root");
  }
}
