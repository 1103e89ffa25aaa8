package org.countersign.cli.pack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.Refusal;
import org.countersign.core.render.Plan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command about the files of one repository. */
abstract class OfTree implements Callable<Integer> {
  protected final Invocation invocation;
  protected final Output output;

  @Option(
      names = "--dir",
      paramLabel = "FOLDER",
      description = "The repository's root. Default: this folder.")
  private @Nullable String dir;

  OfTree(Invocation invocation) {
    this.invocation = invocation;
    this.output = invocation.output();
  }

  final WorkTree tree() throws IOException {
    Path folder = invocation.resolve(dir == null ? "." : dir);
    if (!Files.isDirectory(folder)) {
      throw Refusal.badInput(
          "usage", "%s is not a folder.".formatted(folder), "Name the repository's root.");
    }
    if (Files.exists(invocation.userHome()) && Files.isSameFile(folder, invocation.userHome())) {
      throw Refusal.badInput(
          "usage",
          "This is your home folder, whose settings hold for all your projects.",
          "Run it in the repository's root, or name that with --dir.");
    }
    return new WorkTree(folder.toRealPath());
  }

  final Backups backups() throws IOException {
    return Backups.of(invocation, tree());
  }

  /** Takes a backup and carries the plan out. Returns the backup's id, unless nothing was to do. */
  final @Nullable String carryOut(Plan plan, String command) throws IOException {
    if (plan.changes().isEmpty()) {
      return null;
    }
    String id = backups().take(plan, command);
    tree().apply(plan, restoring(id));
    return id;
  }

  final void print(Outcome outcome) throws IOException {
    Backups backups = backups();
    String id = outcome.backup();
    output.result(
        outcome,
        () ->
            outcome.print(
                output,
                path ->
                    id == null ? "" : " The old text is in %s.".formatted(backups.copy(id, path))));
    if (id != null && !output.isJson()) {
      output.line("");
      output.line("To undo it: " + restoring(id));
    }
  }

  private String restoring(String id) {
    return "countersign pack backup restore "
        + id
        + (dir == null ? "" : " --dir " + ShellWord.quote(dir));
  }
}
