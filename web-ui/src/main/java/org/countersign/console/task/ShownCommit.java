package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.console.diff.DiffView;
import org.countersign.console.diff.Finding;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.CommitId;
import org.countersign.core.task.Diff;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/**
 * The commit whose changes the page shows. It stays when the task's head moves on, until the person
 * asks for the new one, so nobody reads one commit and approves another.
 */
final class ShownCommit extends Div {
  private static final long serialVersionUID = 1L;

  private record Replaced(CommitId shown, CommitId head) {}

  private final Supplier<Diff> diffs;
  private final @Nullable TaskDocuments documents;
  private final Runnable refresh;
  private final Problem problem = new Problem();
  private final Div changes =
      new Div(Texts.hint("There is no commit yet. Its changes will appear here."));
  private final Live<Replaced> notice = new Live<>("replaced", this::replaced);
  private @Nullable DiffView view;
  private @Nullable CommitId shown;
  private @Nullable CommitId head;

  /** With {@code documents}, the files are shown as they read, and the diff below them. */
  ShownCommit(Supplier<Diff> diffs, @Nullable TaskDocuments documents, Runnable refresh) {
    this.documents = documents;
    this.diffs = diffs;
    this.refresh = refresh;
    notice.getElement().setAttribute("role", "alert");
    addClassNames("stack", "tight");
    add(problem, changes);
  }

  /** Says so while the commit shown is not the head. */
  Component notice() {
    return notice;
  }

  void follow(TaskView task) {
    CommitId newHead = task.head();
    head = newHead;
    if (shown == null && newHead != null) {
      load();
    }
    if (view != null) {
      view.show(findings(task));
    }
    notice.show(
        shown == null || newHead == null || shown.equals(newHead)
            ? null
            : new Replaced(shown, newHead));
  }

  /** The commit shown, as long as it is the task's head. */
  Optional<CommitId> ifHead() {
    return Optional.ofNullable(shown).filter(commit -> commit.equals(head));
  }

  private List<Finding> findings(TaskView task) {
    return Stream.concat(
            Stream.ofNullable(task.gate())
                .filter(gate -> gate.commit().equals(shown))
                .flatMap(gate -> gate.findings().stream())
                .map(text -> new Finding(t("Gate"), told(text))),
            task.reviews().stream()
                .filter(review -> review.commit().equals(shown))
                .flatMap(review ->
                    review.findings().stream()
                        .map(text -> new Finding(t("Review by %s", review.bot()), text))))
        .toList();
  }

  private void load() {
    if (shown == null) {
      // There is a commit, even if it cannot be shown.
      changes.removeAll();
    }
    problem.attempt(() -> {
      Diff diff = diffs.get();
      view = new DiffView(diff);
      changes.removeAll();
      changes.add(documents == null ? view : documents.result(diff, view));
      shown = diff.head();
    });
  }

  private Component replaced(Replaced replaced) {
    Button look =
        Boxes.primary(
            "Show the new commit",
            () -> {
              load();
              refresh.run();
              getElement().executeJs("this.closest('section').scrollIntoView()");
            });
    return Tone.BUSY.notice(
        "The commit changed while this page was open",
        Texts.prose(
            t(
                "The changes shown are those of %s, but the task is now at %s. Look at that one before you approve.",
                replaced.shown().shortId(), replaced.head().shortId())),
        Boxes.row(look));
  }
}
