package org.countersign.cli.egress;

import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.egress.Permits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code permit}. */
@Command(
    name = "permit",
    description = "Say which internal services and folders of the server team files may name.",
    subcommands = {PermitCommand.Show.class, PermitCommand.Add.class, PermitCommand.Remove.class})
public final class PermitCommand {
  private record Entry(String entry, @Nullable String organisation) {}

  abstract static class OfOrganisation implements Callable<Integer> {
    final Invocation invocation;

    @Option(
        names = "--organisation",
        paramLabel = "NAME",
        description = "Another organisation than your own.")
    @Nullable String organisation;

    OfOrganisation(Invocation invocation) {
      this.invocation = invocation;
    }

    int post(String path, String entry) {
      return print(
          ApiClient.of(invocation).post(path, new Entry(entry, organisation), Permits.class));
    }

    int print(Permits permits) {
      Output output = invocation.output();
      List<List<String>> rows =
          permits.entries().stream()
              .map(entry -> List.of(Permits.isFolder(entry) ? "folder" : "service", entry))
              .toList();
      output.result(
          permits, () -> output.table(List.of("KIND", "PERMITTED"), rows, "Nothing is permitted."));
      return 0;
    }
  }

  @Command(name = "list", description = "Print what is permitted.")
  static final class Show extends OfOrganisation {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String path =
          organisation == null
              ? "/permits"
              : ApiClient.path("/permits?organisation=%s", organisation);
      return print(ApiClient.of(invocation).get(path, Permits.class));
    }
  }

  @Command(name = "add", description = "Permit one service or folder.")
  static final class Add extends OfOrganisation {
    @Parameters(
        paramLabel = "ENTRY",
        description = "host:port, or a folder's absolute path on the server.")
    private String entry = "";

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return post("/permits", entry);
    }
  }

  @Command(name = "remove", description = "Remove a permit, from the next run, fetch or push on.")
  static final class Remove extends OfOrganisation {
    @Parameters(paramLabel = "ENTRY", description = "As `permit list` prints it.")
    private String entry = "";

    Remove(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return post("/permits/remove", entry);
    }
  }
}
