package org.countersign.cli.ledger;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.request.AuditReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ledger audit}. */
@Command(
    name = "audit",
    description = "Check the ledger, the tables and each instrument. It spends nothing.")
public final class AuditCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  AuditCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    String path = ApiClient.path("/teams/%s/ledger/audit", team.resolve(api));
    Output output = invocation.output();
    output.progress("Checking each entry's signature, some thousands a second.");
    AuditReport report = api.withTimeout(Duration.ofHours(2)).get(path, AuditReport.class);
    output.result(
        report,
        () -> {
          output.line(
              report.sound()
                  ? "Sound. The ledger is whole, and the tables agree with it."
                  : "NOT sound.");
          output.section("Findings", report.findings());
          output.section("Open halts", report.openHalts());
          output.line("");
          output.table(
              List.of("ID", "KIND", "VERDICT", "REASON"),
              report.instruments().stream()
                  .map(each ->
                      List.of(
                          each.id(),
                          each.kind(),
                          each.valid() ? "valid" : "invalid",
                          each.reason()))
                  .toList(),
              "The team has no waiver, clearance or grant.");
        });
    return report.sound() ? 0 : 1;
  }
}
