package org.countersign.cli.client;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Output;
import org.countersign.core.task.RunView;

/** Tells runs to people. */
public final class RunReport {
  private RunReport() {}

  static String title(RunView run) {
    String bot = run.bot() == null ? "" : " " + run.bot();
    return "%s%s on %s".formatted(run.kind().word(), bot, run.commit().shortId());
  }

  /** The runs, the hosts that they reached and were refused, then their notes. */
  public static void print(Output output, List<RunView> runs) {
    output.section("Runs", runs.stream().map(RunReport::outcome).toList());
    output.section("Sandboxes", runs.stream().flatMap(RunReport::sandbox).distinct().toList());
    output.section("Hosts reached", runs.stream().flatMap(run -> reached(run).stream()).toList());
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

  private static Stream<String> sandbox(RunView run) {
    return Stream.ofNullable(run.sandbox())
        .map(sandbox -> "%s (%s)".formatted(asker(run), sandbox.summary()));
  }

  private static String asker(RunView run) {
    return run.bot() == null ? run.kind().word() : run.bot();
  }

  private static List<String> reached(RunView run) {
    return run.hosts().stream()
        .filter(RunView.Host::allowed)
        .map(host -> "%s, by %s: %s".formatted(host.host(), asker(run), host.traffic()))
        .toList();
  }

  private static List<String> refusals(RunView run) {
    return run.hosts().stream()
        .filter(host -> !host.allowed())
        .map(host -> "%s, asked for by %s: %s".formatted(host.host(), asker(run), host.reason()))
        .toList();
  }
}
