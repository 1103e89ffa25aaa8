package org.countersign.cli.team;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code harness}. */
@Command(
    name = "harness",
    description = "Look at and install the programs that bots run.",
    subcommands = {HarnessCommand.ListHarnesses.class, HarnessCommand.Install.class})
public final class HarnessCommand {
  @Command(name = "list", description = "List the harnesses, and whether each is installed.")
  static final class ListHarnesses implements Callable<Integer> {
    private final Invocation invocation;

    ListHarnesses(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      Harnesses all = ApiClient.of(invocation).get("/harnesses", Harnesses.class);
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("HARNESS", "VERSION", "INSTALLED"));
      for (Harness harness : all.harnesses()) {
        String version = Objects.requireNonNullElse(harness.version(), "-");
        rows.add(List.of(harness.name(), version, harness.installed() ? "yes" : "no"));
      }
      invocation.output().result(all, () -> invocation.output().table(rows));
      return 0;
    }
  }

  @Command(name = "install", description = "Have the server install a harness's pinned version.")
  static final class Install implements Callable<Integer> {
    private static final Duration LONGEST_INSTALL = Duration.ofMinutes(20);
    private static final Duration BETWEEN_NOTICES = Duration.ofSeconds(15);

    private final Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "The harness, such as claude.")
    private String name = "";

    Install(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      Output output = invocation.output();
      output.progress("Installing %s on the server. This takes about a minute.".formatted(name));
      Thread notices = Thread.startVirtualThread(this::keepNotifying);
      try {
        Harness harness =
            ApiClient.of(invocation)
                .withTimeout(LONGEST_INSTALL)
                .post(ApiClient.path("/harnesses/%s/install", name), Map.of(), Harness.class);
        String state = harness.installed() ? "installed" : "not installed";
        output.result(harness, () -> output.line("%s is %s.".formatted(harness.label(), state)));
        return harness.installed() ? 0 : 3;
      } finally {
        notices.interrupt();
      }
    }

    private void keepNotifying() {
      try {
        while (true) {
          Thread.sleep(BETWEEN_NOTICES);
          invocation.output().progress("Still installing.");
        }
      } catch (InterruptedException installEnded) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private record Harness(String name, @Nullable String version, boolean installed) {
    String label() {
      return version == null ? name : (name + " " + version).strip();
    }
  }

  private record Harnesses(List<Harness> harnesses) {}
}
