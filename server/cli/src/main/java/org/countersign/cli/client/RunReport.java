package org.countersign.cli.client;

import java.util.List;
import org.countersign.cli.invocation.Output;
import org.countersign.core.task.RunView;

/** Tells runs to people. */
public final class RunReport {
  private RunReport() {}

  static String title(RunView run) {
    String bot = run.bot() == null ? "" : " " + run.bot();
    return "%s%s on %s".formatted(run.kind().word(), bot, run.commit().shortId());
  }

  /** The runs, then the hosts that they were refused, then their notes. */
  public static void print(Output output, List<RunView> runs) {
    output.section("Runs", runs.stream().map(RunReport::outcome).toList());
    output.section(
        "Refused hosts (to allow one, add it to `network` in the team file)",
        runs.stream().flatMap(run -> refusals(run).stream()).distinct().toList());
    output.section("Notes", runs.stream().flatMap(run -> run.notes().stream()).distinct().toList());
  }

  private static String outcome(RunView run) {
    return title(run)
        + ": "
        + run.status().word()
        + (run.tokens() > 0 ? ", " + run.tokens() + " tokens" : "")
        + (run.detail().isBlank() ? "" : ". " + run.detail());
  }

  private static List<String> refusals(RunView run) {
    String asker = run.bot() == null ? run.kind().word() : run.bot();
    return run.hosts().stream()
        .filter(host -> !host.allowed())
        .map(host -> "%s, asked for by %s: %s".formatted(host.host(), asker, host.reason()))
        .toList();
  }
}
