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
    subcommands = {
      HarnessCommand.ListHarnesses.class,
      HarnessCommand.Install.class,
      HarnessCommand.Accept.class,
      HarnessCommand.Withdraw.class
    })
public final class HarnessCommand {
  private static final Duration LONGEST_INSTALL = Duration.ofMinutes(20);
  private static final Duration BETWEEN_NOTICES = Duration.ofSeconds(15);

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
      rows.add(List.of("HARNESS", "VERSION", "INSTALLED", "UNTESTED, BUT ACCEPTED"));
      for (Harness harness : all.harnesses()) {
        String version = Objects.requireNonNullElse(harness.version(), "-");
        rows.add(
            List.of(
                harness.name(),
                version,
                harness.installed() ? "yes" : "no",
                String.join(", ", harness.accepted())));
      }
      invocation.output().result(all, () -> invocation.output().table(rows));
      return 0;
    }
  }

  @Command(name = "install", description = "Have the server install a harness's pinned version.")
  static final class Install implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "The harness, such as claude.")
    private String name = "";

    Install(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      Output output = invocation.output();
      Harness harness = installing(invocation, name, ApiClient.path("/harnesses/%s/install", name));
      String state = harness.installed() ? "installed" : "not installed";
      output.result(harness, () -> output.line("%s is %s.".formatted(harness.label(), state)));
      return harness.installed() ? 0 : 3;
    }
  }

  @Command(
      name = "accept",
      description = "Install a release that Countersign is not tested with, and let bots name it.")
  static final class Accept extends OfRelease {
    Accept(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return report(
          installing(invocation, name + " " + version, path("accept")),
          "Bots may now have \"version: %s\". Nothing shows that this release keeps a repository's hooks and settings out; the sandbox and the gateway hold as before.");
    }
  }

  @Command(name = "withdraw", description = "End the acceptance of an untested release.")
  static final class Withdraw extends OfRelease {
    Withdraw(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return report(
          ApiClient.of(invocation).post(path("withdraw"), Map.of(), Harness.class),
          "No further run starts with the release %s.");
    }
  }

  abstract static class OfRelease implements Callable<Integer> {
    final Invocation invocation;

    @Parameters(index = "0", paramLabel = "NAME", description = "The harness, such as claude.")
    String name = "";

    @Parameters(index = "1", paramLabel = "VERSION", description = "One exact release.")
    String version = "";

    OfRelease(Invocation invocation) {
      this.invocation = invocation;
    }

    String path(String act) {
      return ApiClient.path("/harnesses/%s/versions/%s/", name, version) + act;
    }

    int report(Harness harness, String sentence) {
      invocation
          .output()
          .result(harness, () -> invocation.output().line(sentence.replace("%s", version)));
      return 0;
    }
  }

  private static Harness installing(Invocation invocation, String what, String path) {
    Output output = invocation.output();
    output.progress("Installing %s on the server. This takes about a minute.".formatted(what));
    Thread notices = Thread.startVirtualThread(() -> keepNotifying(output));
    try {
      return ApiClient.of(invocation)
          .withTimeout(LONGEST_INSTALL)
          .post(path, Map.of(), Harness.class);
    } finally {
      notices.interrupt();
    }
  }

  private static void keepNotifying(Output output) {
    try {
      while (true) {
        Thread.sleep(BETWEEN_NOTICES);
        output.progress("Still installing.");
      }
    } catch (InterruptedException installEnded) {
      Thread.currentThread().interrupt();
    }
  }

  record Harness(String name, @Nullable String version, boolean installed, List<String> accepted) {
    Harness {
      accepted = accepted == null ? List.of() : accepted;
    }

    String label() {
      return version == null ? name : (name + " " + version).strip();
    }
  }

  private record Harnesses(List<Harness> harnesses) {}
}
