package org.countersign.cli.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.integrity.IntegrityReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** {@code integrity}. */
@Command(
    name = "integrity",
    description = "Hold the server against the signed manifest of its enforcing parts.",
    subcommands = {
      IntegrityCommand.Compare.class,
      IntegrityCommand.RecordAnew.class,
      IntegrityCommand.Show.class
    })
public final class IntegrityCommand {
  /** Exits 1 while there is a finding. */
  private static int print(Invocation invocation, IntegrityReport report) {
    invocation.output().result(report, () -> describe(invocation, report));
    return report.findings().isEmpty() ? 0 : 1;
  }

  private static void describe(Invocation invocation, IntegrityReport report) {
    Output output = invocation.output();
    IntegrityReport.InForce manifest = report.manifest();
    if (manifest != null) {
      output.line("Manifest %d, %s".formatted(manifest.number(), manifest.digest()));
    }
    output.table(
        List.of("FINDING", "PART", "PINNED", "FOUND"),
        report.findings().stream()
            .map(each ->
                List.of(
                    each.state().word(), each.part(), brief(each.pinned()), brief(each.found())))
            .toList(),
        "All %d parts are as it pins them.".formatted(report.parts()));
    output.section("Named by a tag, so their content is not pinned", report.tagged());
    if (!report.findings().isEmpty()) {
      output.line("");
      output.line("If you made all of these changes, as in an upgrade:");
      output.line(
          "  "
              + invocation.command(
                  "integrity record --accept "
                      + report.difference()
                      + report.lostPins().stream()
                          .map(pin -> " --drop " + ShellWord.quote(pin))
                          .collect(Collectors.joining())));
    }
  }

  private static String brief(@Nullable String pin) {
    return pin == null ? "-" : pin.replaceFirst("^sha256:(.{12}).*", "$1");
  }

  @Command(
      name = "check",
      description =
          "Print each part that is modified, missing, unreadable or unlisted, and exit 1 if there is one.")
  static final class Compare implements Callable<Integer> {
    private final Invocation invocation;

    Compare(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return print(
          invocation,
          ApiClient.of(invocation).post("/integrity/check", Map.of(), IntegrityReport.class));
    }
  }

  @Command(
      name = "record",
      description = "Pin the parts as they are now, such as after an upgrade.")
  static final class RecordAnew implements Callable<Integer> {
    private final Invocation invocation;

    @Option(
        names = "--accept",
        paramLabel = "DIGEST",
        description =
            "The difference that `integrity check` printed. Without it, that is shown and nothing is recorded.")
    private @Nullable String accept;

    @Option(
        names = "--drop",
        paramLabel = "PART",
        description = "A missing or unreadable part whose pin may go. Once for each.")
    private List<String> drop = new ArrayList<>();

    RecordAnew(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      if (accept == null) {
        return new Compare(invocation).call();
      }
      return print(
          invocation,
          ApiClient.of(invocation)
              .post(
                  "/integrity/manifest",
                  Map.of("difference", accept, "drop", drop),
                  IntegrityReport.class));
    }
  }

  @Command(name = "manifest", description = "Print the signed manifest and its key, as JSON.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      invocation
          .output()
          .document(ApiClient.of(invocation).get("/integrity/manifest", JsonNode.class));
      return 0;
    }
  }
}
