package org.countersign.app.task;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Deeds;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Consents;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.danger.Danger;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;

/** Hands a person's yes or no on dangerous changes to the task that waits for it. */
@Service
final class DangerAnswers {
  private static final int MOST_TOLD = 50;

  private final Transitions transitions;

  @Inject
  DangerAnswers(Transitions transitions) {
    this.transitions = transitions;
  }

  void onDecision(@Observes Decided decided) {
    if (decided.request().terms() instanceof Terms.Dangers terms) {
      LockedTeam team = decided.team();
      follow(team, Task.find(team.tx(), team.id(), terms.task()));
    }
  }

  /** The answer may have come before the task stopped, or during a halt. */
  void follow(LockedTeam team, Task task) {
    Progress progress = task.row().progress();
    String awaited = progress.awaitedRequest();
    if (awaited == null || progress.state() != TaskState.BLOCKED) {
      return;
    }
    team.standing()
        .request(awaited)
        .flatMap(request -> answer(team, request))
        .ifPresent(answer -> transitions.apply(team, task, Authority.SERVER, answer));
  }

  /** A question on changes that the task no longer makes leaves the inbox. */
  static void withdrawAllBut(LockedTeam team, Task task, @Nullable String kept) {
    new Consents(team.standing(), task.row().name())
        .in(Request.State.PENDING, team.decisions().now())
        .filter(request -> !request.id().equals(kept))
        .forEach(request ->
            team.record(
                Authority.SERVER,
                new Act.Decline(request.id()),
                Requests.reason("The task no longer waits for it.")));
  }

  private static Optional<Event.DangersAnswered> answer(LockedTeam team, Request request) {
    if (request.approval().isPresent()) {
      return Optional.of(new Event.DangersAnswered(true, List.of()));
    }
    Deeds deeds = new Deeds(team.tx(), team.id());
    return request
        .first(Act.Decline.class)
        .map(no -> {
          List<Danger> dangers = deeds.dangers(request.terms());
          List<String> findings = new ArrayList<>();
          findings.add(
              "A person said no to %d of the changes, and wrote: %s"
                  .formatted(dangers.size(), deeds.text(no, "reason")));
          dangers.stream().limit(MOST_TOLD).map(Danger::line).forEach(findings::add);
          return new Event.DangersAnswered(false, findings);
        });
  }
}
