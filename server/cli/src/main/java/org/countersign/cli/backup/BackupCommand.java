package org.countersign.cli.backup;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.BackupList;
import org.countersign.core.backup.Restored;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code backup}. */
@Command(
    name = "backup",
    description = "Back up the whole installation, and restore it.",
    subcommands = {
      BackupCommand.Create.class,
      BackupCommand.Show.class,
      BackupCommand.Verify.class,
      BackupCommand.Mirror.class,
      BackupCommand.Prune.class,
      RestoreCommand.class,
      BackupCommand.Accept.class
    })
public final class BackupCommand {
  private static final Duration PATIENCE = Duration.ofHours(12);

  abstract static class Operating implements Callable<Integer> {
    final Invocation invocation;
    final ApiClient api;
    final Output output;

    Operating(Invocation invocation) {
      this.invocation = invocation;
      this.api = ApiClient.of(invocation).withTimeout(PATIENCE);
      this.output = invocation.output();
    }

    BackupList list() {
      return api.get("/backups", BackupList.class);
    }
  }

  @Command(
      name = "create",
      description = "Make a backup now, while the server runs, and copy it to the mirrors.")
  static final class Create extends Operating {
    Create(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Backup backup = api.post("/backups", Map.of(), Backup.class);
      BackupList list = list();
      output.result(backup, () -> BackupReport.made(output, backup, list));
      List<String> lacking =
          list.backups().stream()
              .filter(kept -> kept.backup().equals(backup))
              .flatMap(kept -> kept.unmirrored().stream())
              .toList();
      lacking.forEach(mirror ->
          output.progress(
              "It is not in the mirror %s. `%s` says why."
                  .formatted(mirror, invocation.command("backup mirror"))));
      return lacking.isEmpty() ? 0 : 1;
    }
  }

  @Command(
      name = "list",
      description = "List the backups, the schedule, and the last restore with its gaps.")
  static final class Show extends Operating {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      BackupList list = list();
      output.result(list, () -> BackupReport.list(output, list));
      return 0;
    }
  }

  @Command(
      name = "verify",
      description = "Read backups and their copies again. Exits 1 if one is damaged.")
  static final class Verify extends Operating {
    @Parameters(
        arity = "0..1",
        paramLabel = "ID|FILE",
        description = "Default: all. With --key, a file.")
    private @Nullable String which;

    @Option(
        names = "--key",
        paramLabel = "FILE",
        description = "Open the file with this key, and with no server.")
    private @Nullable String key;

    Verify(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      BackupChecks checks =
          key != null
              ? offline(key)
              : api.post(
                  "/backups/verify",
                  which == null ? Map.of() : Map.of("id", which),
                  BackupChecks.class);
      output.result(checks, () -> BackupReport.checks(output, checks));
      return checks.valid() ? 0 : 1;
    }

    private BackupChecks offline(String keyFile) {
      if (which == null) {
        throw Refusal.badInput("usage", "--key needs the file of a backup.", "Name it.");
      }
      String id = RestoreCommand.open(invocation, which, keyFile).contents().id();
      return BackupChecks.of(List.of(new BackupChecks.Copy(id, which, true, null)));
    }
  }

  @Command(
      name = "mirror",
      description = "Copy to each mirror the backups that it lacks, or holds damaged.")
  static final class Mirror extends Operating {
    Mirror(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      BackupList list = api.post("/backups/mirror", Map.of(), BackupList.class);
      output.result(
          list,
          () -> output.line("All backups are in %s.".formatted(String.join(", ", list.mirrors()))));
      return 0;
    }
  }

  @Command(
      name = "prune",
      description = "Remove the older backups, from the mirrors too. The newest always stays.")
  static final class Prune extends Operating {
    private record Order(@Nullable Integer keep, boolean dryRun) {}

    private record Pruned(List<Backup> removed) {}

    @Option(names = "--keep", paramLabel = "N", description = "Default: keep in backup.conf, or 7.")
    private @Nullable Integer keep;

    @Option(names = "--dry-run", description = "Only say which would go.")
    private boolean dryRun;

    Prune(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Pruned pruned = api.post("/backups/prune", new Order(keep, dryRun), Pruned.class);
      output.result(
          pruned,
          () ->
              output.table(
                  List.of(dryRun ? "WOULD GO" : "REMOVED"),
                  pruned.removed().stream().map(backup -> List.of(backup.id())).toList(),
                  "No backup is due to go."));
      return 0;
    }
  }

  @Command(
      name = "accept",
      description =
          "Spend the clearance for a restore into a new home, so that its halts can be retracted.")
  static final class Accept extends Operating {
    @Mixin private final TeamOption team = new TeamOption();

    Accept(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Restored restored =
          api.post("/backups/restore/accept", Map.of("team", team.resolve(api)), Restored.class);
      output.result(restored, () -> BackupReport.restored(output, restored));
      return 0;
    }
  }
}
