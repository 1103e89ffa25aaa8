package org.countersign.cli.authority;

import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.request.InboxItem;
import org.countersign.core.text.Printable;
import picocli.CommandLine.Command;

/** {@code inbox}. */
@Command(name = "inbox", description = "List all that waits for you, in all your teams.")
public final class InboxCommand implements Callable<Integer> {
  private final Invocation invocation;

  record Items(List<InboxItem> items, List<String> problems) {}

  InboxCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Items inbox = ApiClient.of(invocation).get("/inbox", Items.class);
    Output output = invocation.output();
    output.result(
        inbox,
        () -> {
          output.table(
              List.of("NEEDS", "TEAM", "ID", "SINCE", "WHAT"),
              inbox.items().stream()
                  .map(item ->
                      List.of(
                          item.need().word(),
                          item.team(),
                          item.id(),
                          RequestReport.minute(item.since()),
                          Printable.clip(item.title(), 100)))
                  .toList(),
              "Nothing waits for you.");
          output.section(
              "Security verdicts",
              inbox.items().stream()
                  .filter(item -> item.note() != null && item.need() == InboxItem.Need.APPROVE_TASK)
                  .map(item -> "%s of %s: %s".formatted(item.id(), item.team(), item.note()))
                  .toList());
          output.section("Could not be read", inbox.problems());
        });
    return 0;
  }
}
