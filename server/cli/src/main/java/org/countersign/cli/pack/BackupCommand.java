package org.countersign.cli.pack;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.render.Plan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code pack backup}. */
@Command(
    name = "backup",
    description = "See and restore what a repository's files held before each write.",
    subcommands = {
      BackupCommand.ListBackups.class,
      BackupCommand.Verify.class,
      BackupCommand.Restore.class
    })
final class BackupCommand {
  @Command(name = "list", description = "List this repository's backups, newest first.")
  static final class ListBackups extends OfTree {
    ListBackups(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      Backups backups = backups();
      List<Backups.Backup> all = new ArrayList<>();
      for (String id : backups.ids()) {
        backups
            .get(id)
            .ifPresentOrElse(
                all::add, () -> output.progress("The backup %s is damaged.".formatted(id)));
      }
      output.result(
          Map.of("folder", backups.folder().toString(), "backups", all),
          () -> {
            output.table(
                List.of("ID", "TIME", "BEFORE", "FILES"),
                all.stream()
                    .map(each ->
                        List.of(
                            each.id(),
                            each.time().toString(),
                            each.before(),
                            String.valueOf(each.files().size())))
                    .toList(),
                "There are no backups.");
            output.line("");
            output.line("They are kept in %s.".formatted(backups.folder()));
          });
      return 0;
    }
  }

  @Command(
      name = "verify",
      description = "Compare backups with their digests. Exits 1 if one is damaged.")
  static final class Verify extends OfTree {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "Default: all of this repository.")
    private @Nullable String id;

    Verify(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      Backups backups = backups();
      List<String> ids = id == null ? backups.ids() : List.of(id);
      List<String> problems = new ArrayList<>();
      for (String each : ids) {
        backups
            .damaged(each)
            .forEach(path -> problems.add("%s: %s is missing or altered.".formatted(each, path)));
      }
      output.result(
          Map.of("valid", problems.isEmpty(), "checked", ids, "problems", problems),
          () -> {
            output.line(
                "Backups checked: %s. Damaged files: %s.".formatted(ids.size(), problems.size()));
            output.section("Problems", problems);
          });
      return problems.isEmpty() ? 0 : 1;
    }
  }

  @Command(
      name = "restore",
      description = "Put a backup's files back, after a backup of what they hold now.")
  static final class Restore extends OfTree {
    @Parameters(paramLabel = "ID", description = "Such as B-3.")
    private String id = "";

    Restore(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      Plan plan = backups().restoring(id);
      print(Outcome.of(plan, carryOut(plan, "restore")));
      return 0;
    }
  }
}
