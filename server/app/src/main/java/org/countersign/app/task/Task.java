package org.countersign.app.task;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Activity;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.Interpreter;
import org.countersign.core.flow.Progress;
import org.countersign.core.handoff.Handed;
import org.countersign.core.pack.Lineup;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.StepCasts;
import org.countersign.core.records.Read.What;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.Casting;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

/** A stored task, with the pack and flow that it keeps from its submission. */
record Task(TeamId team, TaskRow row, Pack pack, Pack.Treatment treatment, Flow flow) {
  private static final Pattern NAME = Pattern.compile("(?:T-?)?([0-9]{1,9})");

  static Task of(Tx tx, TeamId team, TaskRow row) {
    Pack pack = Frozen.read(tx, team, row.frozen().pack(), Pack.class);
    Pack.Treatment treatment = pack.treatment(row.briefClass());
    String text = pack.flowText(treatment.flow());
    Flow flow = tx.once(List.of(Flow.class, text), Flow.class, () -> FlowFile.parse(text));
    return new Task(team, row, pack, treatment, flow);
  }

  /** Finds it for a reader, who gets a line in the read record. */
  static Task read(Tx tx, Caller caller, String team, String id, What what) {
    Task task = find(tx, caller, team, id);
    Reads.note(tx, caller, what, task.team(), task.row().name());
    return task;
  }

  static Task find(Tx tx, Caller caller, String team, String name) {
    return find(tx, Access.team(tx, caller, team), name);
  }

  /** To change it, take the team's lock before this. */
  static Task find(Tx tx, TeamId team, String name) {
    return numberOf(name)
        .flatMap(number ->
            tx
                .em()
                .createQuery(
                    "from TaskRow where teamId = :team and number = :number", TaskRow.class)
                .setParameter("team", team.team())
                .setParameter("number", number)
                .getResultList()
                .stream()
                .findFirst())
        .map(row -> of(tx, team, row))
        .orElseThrow(() ->
            Refusal.notFound(
                "task-unknown",
                "The team has no task '%s'.".formatted(Printable.clip(name, 80)),
                "See `countersign task list`."));
  }

  static List<Task> inStates(Tx tx, TeamId team, Set<TaskState> states) {
    return rows(tx, team, states).stream().map(row -> of(tx, team, row)).toList();
  }

  static List<TaskRow> rows(Tx tx, TeamId team, Set<TaskState> states) {
    return tx.em()
        .createQuery(
            "from TaskRow where teamId = :team and state in :states order by number", TaskRow.class)
        .setParameter("team", team.team())
        .setParameter("states", states)
        .getResultList();
  }

  static Optional<Integer> numberOf(String name) {
    var matcher = NAME.matcher(name.strip().toUpperCase(Locale.ROOT));
    return matcher.matches() ? Optional.of(Integer.parseInt(matcher.group(1))) : Optional.empty();
  }

  Interpreter interpreter() {
    return new Interpreter(flow, treatment.reviews());
  }

  TeamSpec policy(Tx tx) {
    return Frozen.read(tx, team, row.frozen().policy(), TeamSpec.class);
  }

  RepositorySpec repository(Tx tx) {
    return policy(tx).repository(row.repository());
  }

  Optional<Reach> reach() {
    return row.reach(team.organisation());
  }

  /** The teams whose locks a decision on its merge needs. */
  List<TeamId> teams() {
    return Stream.concat(Stream.of(team), reach().map(Reach::owner).stream()).toList();
  }

  /** Whether its first work is a peer's change, which it has yet to take. */
  boolean awaitsGiven() {
    return row.handed().map(Handed::given).isPresent() && row.progress().worker() == null;
  }

  CommitId requireHead() {
    CommitId head = row.progress().head();
    if (head == null) {
      throw Refusal.refused(
          "no-commit",
          "%s has no commit. %s".formatted(row.name(), row.progress().reason()),
          "See `countersign task show`.");
    }
    return head;
  }

  Lineup lineup(TeamSpec policy) {
    return new Lineup(
        policy, policy.repository(row.repository()), treatment, row.briefClass(), row.choices());
  }

  StepCasts casts(TeamSpec policy) {
    return new StepCasts(lineup(policy), pack, flow);
  }

  /**
   * Each approval that the head has, and each evaluator beside this one, moves on to another bot.
   */
  List<Casting.Cast> routes(Tx tx, TeamSpec policy, String step) {
    Progress progress = row.progress();
    if (flow.step(step).kind() == Flow.Kind.AGENT) {
      return casts(policy).agent(step, progress.strong());
    }
    List<String> beside =
        interpreter().toRead(progress).stream()
            .filter(id -> flow.step(id).kind() == Flow.Kind.EVALUATOR)
            .sorted(Comparator.comparing(id -> flow.step(id).aside()))
            .toList();
    return casts(policy)
        .evaluator(
            step,
            progress.counts().approvals() + Math.max(0, beside.indexOf(step)),
            progress.worker(),
            RunRecords.workedAt(tx, row.id()));
  }

  /** Empty if the team has none, or the task's pack is older than that role. */
  List<Casting.Cast> securityBot(Tx tx, TeamSpec policy) {
    return pack.has(Role.SECURITY)
        ? lineup(policy).securityBot(RunRecords.workedAt(tx, row.id()))
        : List.of();
  }

  /** The bots that the task's job will run, or else those of the step at which it has stopped. */
  List<String> nextBots(Tx tx) {
    Progress progress = row.progress();
    boolean security =
        row.activity() == Activity.SECURITY
            || (flow.step(progress.step()).approves()
                && progress.securityStage() == SecurityCase.Stage.DUE);
    Stream<Supplier<List<Casting.Cast>>> steps =
        security
            ? Stream.of(() -> securityBot(tx, policy(tx)))
            : interpreter().toRead(progress).stream()
                .filter(id -> flow.step(id).hasBot())
                .map(id -> () -> routes(tx, policy(tx), id));
    return steps.flatMap(Task::firstBot).toList();
  }

  /** Refuses a row whose job and step do not go together, as its bot would be taken for another. */
  void requireFits(Activity activity) {
    Flow.Step step = flow.step(row.progress().step());
    boolean fits =
        switch (activity) {
          case WORK -> step.writes();
          case REVIEW -> step.blocks();
          case READ -> step.aside() || step.kind() == Flow.Kind.PARALLEL;
          default -> true;
        };
    if (!fits) {
      throw Submitted.altered("step", row);
    }
  }

  private static Stream<String> firstBot(Supplier<List<Casting.Cast>> routes) {
    try {
      return routes.get().stream().limit(1).map(cast -> cast.bot().name());
    } catch (Refusal noBot) {
      return Stream.empty();
    }
  }
}
