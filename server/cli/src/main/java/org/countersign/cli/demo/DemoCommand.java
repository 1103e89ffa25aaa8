package org.countersign.cli.demo;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.client.SignInLink;
import org.countersign.cli.embedded.LocalHome;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.CommitId;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code demo}. */
@Command(
    name = "demo",
    description = "Watch scripted bots take a sample task to ready. Needs no key and no network.")
public final class DemoCommand implements Callable<Integer> {
  private static final int HIGHEST_PORT = 65535;

  private final Invocation invocation;
  private final Output output;

  @Option(names = "--exit", description = "Also approve, merge and verify the evidence, then stop.")
  private boolean exit;

  @Option(names = "--port", paramLabel = "N", description = "The port. Default: any free one.")
  private int port;

  DemoCommand(Invocation invocation) {
    this.invocation = invocation;
    this.output = invocation.output();
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (port < 0 || port > HIGHEST_PORT) {
      throw Refusal.badInput(
          "usage", port + " is not a port.", "Give one up to 65535, or leave --port out.");
    }
    Home home = LocalHome.of(invocation);
    Program git = Program.require(invocation, "git");
    Program.require(invocation, "curl");
    String key = UUID.randomUUID().toString();
    Path folder = home.root().resolve("demo");
    Shown shown;
    try (DemoServer server = DemoServer.open(home, port, output);
        var _ = lock(folder);
        StandInModel model = StandInModel.start(key, Script::answer)) {
      ApiClient api = ApiClient.of(invocation);
      Sample sample = Sample.in(folder, git);
      Tour tour = Tour.submit(invocation, api, DemoTeam.apply(api, sample, model.url(), key));
      CommitId head = tour.toReady(model::calls);
      if (!exit) {
        server.serve(() -> invite(tour.task(), head));
        return 0;
      }
      shown = finish(tour, head, sample);
    }
    output.result(
        shown,
        () -> {
          output.line("");
          output.line(
              "For your own work: `%s`, then `countersign init` in a repository."
                  .formatted(invocation.command("up")));
        });
    return 0;
  }

  private static Shown finish(Tour tour, CommitId head, Sample sample) throws IOException {
    RemoteTask task = tour.task();
    CommitId merged = tour.merge(head, sample);
    Path evidence =
        sample.folder().resolve("%s-%s.evidence.json".formatted(task.team(), task.id()));
    Path key = sample.folder().resolve(task.team() + ".key");
    tour.prove(merged, evidence, key);
    return new Shown(
        task.team(),
        task.id(),
        merged,
        evidence.toString(),
        key.toString(),
        task.api().url(),
        null);
  }

  private void invite(RemoteTask task, CommitId head) {
    String link = SignInLink.create(task.api()).toTask(task.team(), task.id()).url();
    output.line("");
    output.line("Read the change and approve it in the console. This link works once:");
    output.line("  " + link);
    output.line("The lead and a new brief get scripted answers too. Ctrl-C ends the demo.");
    if (output.isJson()) {
      output.document(new Shown(task.team(), task.id(), head, null, null, task.api().url(), link));
    }
  }

  /** A second demo would point the team at its own stand-in model. */
  private static FileChannel lock(Path folder) throws IOException {
    Path file = Files.createDirectories(folder).resolve("lock");
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw Refusal.refused(
          "demo-running",
          "Another demo is running on this home.",
          "End it with Ctrl-C, or name another home with --home.");
    }
    return channel;
  }

  private record Shown(
      String team,
      String task,
      CommitId commit,
      @Nullable String evidence,
      @Nullable String key,
      String url,
      @Nullable String signInUrl) {}
}
