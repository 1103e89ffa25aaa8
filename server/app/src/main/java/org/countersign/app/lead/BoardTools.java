package org.countersign.app.lead;

import static org.countersign.app.lead.LeadTool.Parameter.optional;
import static org.countersign.app.lead.LeadTool.Parameter.required;
import static org.countersign.app.lead.LeadTool.Type.TEXT;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.lead.LeadTool.Effect;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.lead.DraftView;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.Flag;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The tools that read the board and a task's results. */
@Service
final class BoardTools {
  private static final int MOST_LINES = 50;

  private record Draft(String id, DraftView.State state, @Nullable String task) {}

  private record Board(
      String team,
      List<String> repositories,
      List<String> bots,
      List<ShownWork.Line> tasks,
      List<Draft> drafts) {}

  /** Of the gate, only its colour: a finding may quote files that are hidden from bots. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Result(
      String id,
      TaskState state,
      String reason,
      String repository,
      @Nullable CommitId head,
      @Nullable String summary,
      @Nullable Boolean gateIsGreen,
      @Nullable Delivery delivery,
      List<DecisionView> decisions,
      List<Flag> flags,
      List<Review> reviews,
      String brief) {}

  private final ShownWork work;
  private final Teams teams;
  private final Drafts drafts;
  private final DecisionViews decisions;
  private final TaskCommits commits;

  @Inject
  BoardTools(
      ShownWork work, Teams teams, Drafts drafts, DecisionViews decisions, TaskCommits commits) {
    this.work = work;
    this.teams = teams;
    this.drafts = drafts;
    this.decisions = decisions;
    this.commits = commits;
  }

  List<LeadTool> all() {
    List<LeadTool.Parameter> task = List.of(required("task", TEXT, "The task's id, such as T-7."));
    return List.of(
        new LeadTool(
            "read_board",
            "The team's repositories, bots, 50 newest tasks and drafts.",
            Effect.READS,
            List.of(
                optional("state", TEXT, "Only tasks in this state: " + states() + "."),
                optional("search", TEXT, "Only tasks whose brief has these words.")),
            this::board),
        new LeadTool(
            "read_task",
            "One task with its results: the bot's summary, the gate, reviews, flags and decisions.",
            Effect.READS,
            task,
            this::task),
        new LeadTool(
            "read_diff", "The files that a task changes.", Effect.READS, task, this::diff));
  }

  private Object board(Asker asker, Arguments arguments) {
    String word = arguments.text("state").strip();
    Set<TaskState> state =
        word.isEmpty()
            ? Set.of()
            : Set.of(
                Named.parse(TaskState.class, word)
                    .orElseThrow(() ->
                        Arguments.bad(
                            "There is no state '%s'.".formatted(Printable.clip(word, 80)))));
    TeamView team = teams.get(asker.caller(), asker.team());
    return new Board(
        team.name(),
        team.repositories(),
        team.bots().stream().map(bot -> bot.name() + " (" + bot.role().word() + ")").toList(),
        ShownWork.brief(
            work.lines(
                asker, new TaskFilter(state, arguments.text("search"), "", false), MOST_LINES)),
        drafts.list(asker.caller(), asker.team(), true).stream()
            .limit(MOST_LINES)
            .map(draft -> new Draft(draft.id(), draft.state(), draft.task()))
            .toList());
  }

  private Object task(Asker asker, Arguments arguments) {
    TaskView task = work.task(asker, arguments.text("task"));
    return new Result(
        task.id(),
        task.state(),
        task.reason(),
        task.repository(),
        task.head(),
        task.summary(),
        task.gate() == null ? null : task.gate().green(),
        task.delivery(),
        decisions.ofTask(asker.caller(), task),
        task.flags(),
        task.reviews().stream().filter(review -> review.commit().equals(task.head())).toList(),
        task.brief());
  }

  /** The lead bot reviews nothing and has no workspace, so it gets the names and not the lines. */
  private Object diff(Asker asker, Arguments arguments) {
    TaskView task = work.task(asker, arguments.text("task"));
    return commits.diff(asker.caller(), asker.team(), task.id()).files().stream()
        .map(file ->
            "%s %s (+%d -%d)\n%s"
                .formatted(
                    file.change().word(),
                    file.path(),
                    file.added(),
                    file.removed(),
                    asker.bot() == null ? file.patch() : ""))
        .collect(Collectors.joining());
  }

  private static String states() {
    return Stream.of(TaskState.values()).map(TaskState::word).collect(Collectors.joining(", "));
  }
}
