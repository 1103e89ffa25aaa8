package org.countersign.cli.task;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.invocation.Scratch;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "checkout", description = "Put a task's head on the branch countersign/ID.")
final class CheckoutCommand extends OneTaskCommand {
  @Option(
      names = "--into",
      paramLabel = "DIR",
      description = "Another clone, or a new folder to clone into. Default: this repository.")
  private @Nullable String into;

  @Option(
      names = "--from",
      paramLabel = "URL",
      description = "What a new folder is cloned from. Default: this repository.")
  private @Nullable String from;

  CheckoutCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() throws IOException {
    RemoteTask task = task();
    TaskView view = task.view();
    CommitId base = view.base();
    CommitId head = view.head();
    if (base == null || head == null) {
      throw Refusal.refused(
          "no-head", "%s has no commit yet.".formatted(view.id()), "Wait for its worker.");
    }
    try (Scratch bundle = Scratch.create()) {
      try (OutputStream bytes = Files.newOutputStream(bundle.path())) {
        task.api().download(task.path() + "/bundle", bytes);
      }
      Clone clone = target(view, base);
      String branch = "countersign/" + view.id();
      clone.fetch(bundle.path(), branch, base, head);
      boolean switched = clone.place(branch, head);
      print(new CheckedOut(clone.folder().toString(), branch, head, switched));
    }
    return 0;
  }

  private Clone target(TaskView task, CommitId base) throws IOException {
    Program git = Program.require(invocation, "git");
    Optional<Clone> here = Clone.around(git, invocation.workingFolder());
    if (into == null && from == null && here.isPresent()) {
      return here.get();
    }
    Path folder = invocation.resolve(into == null ? task.repository() + "-" + task.id() : into);
    if (!isNew(folder)) {
      return Clone.around(git, folder)
          .orElseThrow(() ->
              Refusal.badInput(
                  "not-a-repository",
                  "%s exists, and is not a git repository.".formatted(folder),
                  "Name a clone or a new folder with --into."));
    }
    if (from != null) {
      return Clone.create(git, from, folder);
    }
    Clone source =
        here.orElseThrow(() ->
            Refusal.badInput(
                "not-a-repository",
                "This folder is not in a clone of %s.".formatted(task.repository()),
                "Run this in one, or name one with --into, or give its URL with --from."));
    return source.copyTo(folder, base);
  }

  private static boolean isNew(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return !Files.exists(folder);
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.findAny().isEmpty();
    }
  }

  private void print(CheckedOut done) {
    output.result(
        done,
        () -> {
          output.line(
              "The branch %s in %s is at %s."
                  .formatted(done.branch(), done.folder(), done.commit().shortId()));
          output.line(
              done.switched()
                  ? "It is checked out. What you run there is a bot's work, outside any sandbox."
                  : "It is not checked out, since uncommitted work is in the way. Commit or stash"
                      + " that, then: git switch "
                      + done.branch());
        });
  }

  private record CheckedOut(String folder, String branch, CommitId commit, boolean switched) {}
}
