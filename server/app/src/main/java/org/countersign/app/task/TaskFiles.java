package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.audit.Download;
import org.countersign.app.authority.Decisions;
import org.countersign.app.file.Attachments;
import org.countersign.app.file.Intake;
import org.countersign.app.file.KeptFiles;
import org.countersign.app.file.Previews;
import org.countersign.app.git.Clone;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.file.Attachment;
import org.countersign.core.file.FilePreview;
import org.countersign.core.file.NewFile;
import org.countersign.core.flow.Progress;
import org.countersign.core.records.Read.What;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** A task's files as people read them: its attachments, and what its head changes. */
@Service
public final class TaskFiles {
  private final Database database;
  private final Attachments attachments;
  private final TaskCommits commits;
  private final Submissions submissions;
  private final Intake intake;
  private final Decisions decisions;

  @Inject
  TaskFiles(
      Database database,
      Attachments attachments,
      TaskCommits commits,
      Submissions submissions,
      Intake intake,
      Decisions decisions) {
    this.submissions = submissions;
    this.intake = intake;
    this.decisions = decisions;
    this.database = database;
    this.attachments = attachments;
    this.commits = commits;
  }

  /** Like {@link Submissions#submit}, with attachments that are frozen in the same transaction. */
  public TaskView submit(
      Caller caller,
      String team,
      String brief,
      String fileName,
      boolean awaitAccess,
      @Nullable String falseAlarm,
      List<NewFile> files) {
    TeamId id =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId found = Access.team(tx, caller, team);
              decisions.require(
                  decisions.standing(tx, found), caller.actor(), new Act.Submit(Subject.TEAM));
              return found;
            });
    Intake.Batch batch = intake.attachments(caller, id, team, files);
    return submissions.submit(
        caller,
        team,
        brief,
        fileName,
        awaitAccess,
        falseAlarm,
        (locked, task) -> {
          TaskRow row = Task.find(locked.tx(), id, task).row();
          Attachments.freeze(locked, caller, row.id(), row.chain(), batch, falseAlarm);
        });
  }

  public Attachment.Listing attachments(Caller caller, String team, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.find(tx, caller, team, id);
          Reads.note(tx, caller, What.TASK, task.team(), task.row().name());
          return attachments.of(tx, task.team(), task.row().id(), task.row().chain());
        });
  }

  public byte[] attachment(Caller caller, String team, String id, String name) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.find(tx, caller, team, id);
          Reads.note(tx, caller, What.FILE_DOWNLOAD, task.team(), task.row().name());
          UUID owner = task.row().id();
          return Attachments.content(
              tx,
              owner,
              attachments.of(tx, task.team(), owner, task.row().chain()).attachments(),
              name);
        });
  }

  /** {@code commit} is the head, which is the default, or the base. */
  public FilePreview preview(
      Caller caller, String team, String id, @Nullable String commit, String path) {
    Task task = commits.withHead(caller, team, id, What.FILE);
    try (Clone git = commits.open(task)) {
      return Previews.of(git, changed(task, git, commit, path), path);
    }
  }

  public Download file(
      Caller caller, String team, String id, @Nullable String commit, String path) {
    Task task = commits.withHead(caller, team, id, What.FILE_DOWNLOAD);
    try (Clone git = commits.open(task)) {
      return KeptFiles.download(() -> commits.open(task), changed(task, git, commit, path), path);
    }
  }

  /** No more than the diff shows, since under a grant the other files are another team's. */
  private static CommitId changed(Task task, Clone git, @Nullable String commit, String path) {
    Progress progress = task.row().progress();
    CommitId chosen =
        Stream.of(progress.current(), progress.base())
            .filter(each -> commit == null || each.hex().equals(commit))
            .findFirst()
            .orElseThrow(() ->
                Refusal.refused(
                    "version-unknown",
                    "That is not the task's present result.",
                    "Read the task again."));
    if (git.changes(progress.base(), progress.current()).stream()
        .noneMatch(change -> change.path().equals(path))) {
      throw Refusal.notFound(
          "file-unknown",
          "The task does not change %s.".formatted(Printable.quoted(path)),
          "Check its name and its folder.");
    }
    return chosen;
  }
}
