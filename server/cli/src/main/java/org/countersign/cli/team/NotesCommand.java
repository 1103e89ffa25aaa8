package org.countersign.cli.team;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.Polling;
import org.countersign.cli.client.Polling.Look;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.task.NotesView;
import org.countersign.core.task.NotesView.State;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code repo notes}. */
@Command(name = "notes", description = "Show which evidence is in the repository, as git notes.")
final class NotesCommand implements Callable<Integer> {
  private final Invocation invocation;
  private final Output output;

  @Option(names = "--push", description = "Push the notes that are not stored, and wait.")
  private boolean push;

  @Option(names = "--push-all", description = "The same, and write the stored ones anew.")
  private boolean pushAll;

  @Mixin private final TeamOption team = new TeamOption();

  NotesCommand(Invocation invocation) {
    this.invocation = invocation;
    this.output = invocation.output();
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    String path = ApiClient.path("/teams/%s/evidence-notes", team.resolve(api));
    if (push || pushAll) {
      int queued = api.post(path, Map.of("all", pushAll), NotesView.class).open().size();
      output.progress("Notes to push: %d.".formatted(queued));
      Polling.untilDone(
          output, () -> waits(api.get(path, NotesView.class)) ? Look.NOTHING : Look.DONE);
    }
    NotesView notes = api.get(path, NotesView.class);
    output.result(notes, () -> print(notes));
    return notes.open().isEmpty() ? 0 : 1;
  }

  private static boolean waits(NotesView notes) {
    return notes.open().stream().anyMatch(note -> note.state() == State.WAITING);
  }

  private void print(NotesView notes) {
    if (notes.repositories().isEmpty()) {
      output.line("No repository sets `evidence_notes: true` in the team file.");
      return;
    }
    output.line(
        "Notes stored in %s: %d."
            .formatted(String.join(", ", notes.repositories()), notes.stored()));
    output.table(
        List.of("TASK", "REPOSITORY", "NOTE", "PROBLEM"),
        notes.open().stream()
            .map(note ->
                List.of(
                    note.task(),
                    note.repository(),
                    note.state().word(),
                    Objects.requireNonNullElse(note.problem(), "")))
            .toList(),
        "No merged task lacks its note.");
    if (!notes.open().isEmpty()) {
      output.line("To push them now, add --push.");
    }
  }
}
