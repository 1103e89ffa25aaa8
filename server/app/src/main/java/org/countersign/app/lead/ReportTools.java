package org.countersign.app.lead;

import static org.countersign.app.lead.LeadTool.Parameter.optional;
import static org.countersign.app.lead.LeadTool.Parameter.required;
import static org.countersign.app.lead.LeadTool.Type.NUMBER;
import static org.countersign.app.lead.LeadTool.Type.TEXT;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.lead.LeadTool.Effect;
import org.countersign.app.task.Steering;
import org.countersign.core.Refusal;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The tools that gather what waits for a person, and what has happened. */
@Service
final class ReportTools {
  private static final int MOST_LINES = 30;
  private static final int MOST_HOURS = 24 * 90;

  private record Question(String task, String question) {}

  private record Questions(List<Question> questions, List<DecisionView> decisions) {}

  private record Choice(
      String id, String task, String question, String answer, @Nullable String risk) {}

  private record Report(
      Instant since,
      List<ShownWork.Line> merged,
      List<ShownWork.Line> underWay,
      List<ShownWork.Line> ready,
      List<ShownWork.Line> stopped,
      List<String> openDecisions,
      List<Choice> decidedByPeople,
      List<Choice> decidedWithoutPerson) {}

  private final ShownWork work;
  private final DecisionViews decisions;
  private final Steering steering;
  private final Clock clock;

  @Inject
  ReportTools(ShownWork work, DecisionViews decisions, Steering steering, Clock clock) {
    this.work = work;
    this.decisions = decisions;
    this.steering = steering;
    this.clock = clock;
  }

  List<LeadTool> all() {
    return List.of(
        new LeadTool(
            "collect_questions",
            "The bots' open questions and the open decisions. Put them to your user together, and once.",
            Effect.READS,
            List.of(),
            (asker, _) -> questions(asker)),
        new LeadTool(
            "answer_question",
            "Passes your user's answer on to the task that asked. A decision is not answered here.",
            Effect.ACTS,
            List.of(
                required("task", TEXT, "The task's id, such as T-7."),
                required("answer", TEXT, "What your user said.")),
            this::answer),
        new LeadTool(
            "report",
            "What was merged and decided, also without a person, and what is under way, ready or stopped.",
            Effect.READS,
            List.of(optional("hours", NUMBER, "How far back to look: 24 unless given.")),
            this::report));
  }

  private Questions questions(Asker asker) {
    List<DecisionView> open = open(asker);
    return new Questions(
        lines(asker, TaskState.QUESTION).reversed().stream()
            .filter(line -> open.stream().noneMatch(decision -> decision.task().equals(line.id())))
            .map(line -> new Question(line.id(), line.reason()))
            .toList(),
        open);
  }

  private Object answer(Asker asker, Arguments arguments) {
    TaskView task = work.task(asker, arguments.text("task"));
    for (DecisionView decision : decisions.ofTask(asker.caller(), task)) {
      if (decision.state() == DecisionView.State.OPEN) {
        throw Refusal.refused(
            "person-needed",
            "The decision %s is for a person.".formatted(decision.id()),
            "They choose in the console, or with `countersign decision choose`.");
      }
    }
    return Map.of(
        "state",
        steering.answer(asker.caller(), asker.team(), task.id(), arguments.text("answer")).state());
  }

  private Report report(Asker asker, Arguments arguments) {
    int hours = arguments.number("hours", 24);
    if (hours < 1 || hours > MOST_HOURS) {
      throw Arguments.bad("The hours must be from 1 to %d.".formatted(MOST_HOURS));
    }
    Instant since = clock.instant().minus(Duration.ofHours(hours));
    List<DecisionView> decided =
        work.decisions(asker, decisions.decidedSince(asker.caller(), asker.team(), since));
    return new Report(
        since,
        ShownWork.brief(
            lines(asker, TaskState.MERGED).stream()
                .filter(line -> !line.updatedAt().isBefore(since))
                .toList()),
        ShownWork.brief(lines(asker, TaskState.QUEUED, TaskState.RUNNING)),
        ShownWork.brief(lines(asker, TaskState.READY)),
        ShownWork.brief(
            lines(
                asker, TaskState.QUESTION, TaskState.BLOCKED, TaskState.LIMITED, TaskState.HALTED)),
        open(asker).stream().map(DecisionView::id).toList(),
        choices(decided, false),
        choices(decided, true));
  }

  private List<DecisionView> open(Asker asker) {
    return work.decisions(asker, decisions.open(asker.caller(), asker.team())).reversed();
  }

  private List<TaskLine> lines(Asker asker, TaskState... states) {
    return work.lines(asker, TaskFilter.ALL.in(Set.of(states)), MOST_LINES);
  }

  private static List<Choice> choices(List<DecisionView> decided, boolean automatic) {
    return decided.stream()
        .filter(each -> each.automatic() == automatic)
        .limit(MOST_LINES)
        .map(each ->
            new Choice(
                each.id(),
                each.task(),
                Printable.clip(each.question(), 300),
                Printable.clip(each.answer(), 300),
                automatic && each.advice() != null ? each.advice().risk() : null))
        .toList();
  }
}
