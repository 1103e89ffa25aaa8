package org.countersign.cli.doctor;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.embedded.LocalHome;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.doctor.Check;
import picocli.CommandLine.Command;

/** {@code doctor}. */
@Command(name = "doctor", description = "Name what stands in the way of work on this machine.")
public final class DoctorCommand implements Callable<Integer> {
  private final Invocation invocation;

  DoctorCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    List<Check> checks = new Doctor(invocation, LocalHome.of(invocation)).checks();
    invocation.output().result(Map.of("checks", checks), () -> print(checks));
    return checks.stream().anyMatch(check -> check.outcome() == Check.Outcome.FAIL) ? 1 : 0;
  }

  private void print(List<Check> checks) {
    Output output = invocation.output();
    int width = checks.stream().mapToInt(check -> check.name().length()).max().orElse(0);
    for (Check check : checks) {
      String name = check.name() + " ".repeat(width - check.name().length());
      String detail = check.detail().strip().replace("\n", "\n" + " ".repeat(width + 8));
      output.text("%s  %s  %s\n".formatted(check.outcome().name(), name, detail));
    }
  }
}
