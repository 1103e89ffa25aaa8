package org.countersign.core.authority;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** What people have said to one task's dangerous changes. */
public record Consents(Standing standing, @Nullable String task) {
  /** Silence for this long is a no. */
  static final Duration PATIENCE = Duration.ofDays(7);

  /** Oldest first. */
  public List<Request> requests() {
    return standing.requests().stream()
        .filter(
            request -> request.terms() instanceof Terms.Dangers terms && terms.task().equals(task))
        .toList();
  }

  /** Those that say yes to any of the marks, and whose approver is still one. */
  public List<Request> givenTo(List<String> marks) {
    return requests().stream()
        .filter(request ->
            request
                .approval()
                .filter(yes -> standing.roster().has(yes.actor(), TeamRole.APPROVER))
                .isPresent())
        .filter(request -> marksOf(request).stream().anyMatch(marks::contains))
        .toList();
  }

  /** Those of the marks that have no yes. */
  public List<String> open(List<String> marks) {
    List<String> open = new ArrayList<>(marks);
    givenTo(marks).forEach(request -> open.removeAll(marksOf(request)));
    return open;
  }

  /** The question that stands for these open marks: one that waits, or a no to some of them. */
  public Optional<Request> standingFor(List<String> open, boolean askAgain, Instant now) {
    Optional<Request> waiting =
        in(Request.State.PENDING, now).filter(request -> marksOf(request).equals(open)).findFirst();
    return askAgain
        ? waiting
        : waiting.or(() ->
            in(Request.State.DECLINED, now)
                .filter(request -> open.containsAll(marksOf(request)))
                .reduce((_, newer) -> newer));
  }

  public Stream<Request> in(Request.State state, Instant now) {
    return requests().stream().filter(request -> request.state(now) == state);
  }

  void require(List<String> marks) {
    if (!open(marks).isEmpty()) {
      throw Refusal.refused(
          "dangers-open",
          "The merge makes dangerous changes to which no approver has said yes.",
          "Retry the task, so that it asks.");
    }
  }

  private static List<String> marksOf(Request request) {
    return ((Terms.Dangers) request.terms()).marks();
  }
}
