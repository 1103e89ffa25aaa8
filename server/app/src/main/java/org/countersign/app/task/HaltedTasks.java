package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.run.RunRecords;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.evidence.TaskChain;
import org.countersign.core.flow.Event;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import tools.jackson.core.JacksonException;

/** Keeps tasks in step with the halts that cover them. */
@Service
public final class HaltedTasks {
  /** The tasks that were stopped or released, and those for which the halt came too late. */
  public record Swept(List<String> changed, List<String> tooLate) {
    public static final Swept NOTHING = new Swept(List.of(), List.of());
  }

  private final Ledger ledger;
  private final Transitions transitions;
  private final RunRecords runs;
  private final Excuses excuses;
  private final DangerAnswers answers;

  @Inject
  HaltedTasks(
      Ledger ledger,
      Transitions transitions,
      RunRecords runs,
      Excuses excuses,
      DangerAnswers answers) {
    this.ledger = ledger;
    this.transitions = transitions;
    this.runs = runs;
    this.excuses = excuses;
    this.answers = answers;
  }

  /** After the halt with this id was raised or retracted. */
  public Swept sweep(LockedTeam team, String haltId) {
    List<String> changed = new ArrayList<>();
    List<String> tooLate = new ArrayList<>();
    for (TaskRow row :
        Task.rows(
            team.tx(),
            team.id(),
            EnumSet.complementOf(EnumSet.of(TaskState.MERGED, TaskState.CANCELLED)))) {
      Task task;
      boolean authorised;
      List<Halt> halts;
      try {
        task = Task.of(team.tx(), team.id(), row);
        authorised = row.progress().authorised() != null;
        halts = covering(team, task);
      } catch (Refusal | JacksonException | NoSuchElementException unreadable) {
        // It can take no step until it is repaired, and must not keep the halt from the others.
        Lease.cut(team.tx(), row.id());
        continue;
      }
      if (!authorised) {
        if (align(team, task, halts)) {
          changed.add(task.row().name());
        }
        continue;
      }
      for (Halt halt : halts) {
        if (halt.id().equals(haltId)) {
          apply(team, task, new Event.Halted(halt.id(), halt.label()));
          tooLate.add(task.row().name());
        }
      }
    }
    return new Swept(changed, tooLate);
  }

  /** Lets those of these tasks go on that a halt had stopped, under the policy that they had. */
  public void resume(LockedTeam team, Caller caller, List<String> names) {
    for (String name : names) {
      Task task = Task.find(team.tx(), team.id(), name);
      if (task.row().progress().state() == TaskState.HALTED) {
        team.require(caller.actor(), new Act.Direct(subject(team, task)));
        transitions.apply(
            team, task, caller.actor(), new Event.Retried(task.row().frozen().policy(), false));
      }
    }
  }

  /** Stops a task whose merge is not authorised, if a halt covers it. Returns whether one does. */
  boolean stop(LockedTeam team, Task task) {
    return stop(team, task, covering(team, task));
  }

  private boolean stop(LockedTeam team, Task task, List<Halt> halts) {
    if (!halts.isEmpty()) {
      Lease.cut(team.tx(), task.row().id());
      runs.giveUp(
          team.tx(), team.ledger(), task.row().chain(), task.row().id(), RunView.Status.HALTED);
      apply(team, task, new Event.Halted(halts.getFirst().id(), halts.getFirst().label()));
    }
    return !halts.isEmpty();
  }

  /** Stops or releases it. Returns whether that is a change. */
  private boolean align(LockedTeam team, Task task, List<Halt> halts) {
    boolean held = task.row().progress().held() != null;
    if (stop(team, task, halts)) {
      return !held;
    }
    if (held) {
      apply(team, task, new Event.Released());
      excuses.goOn(team, task);
      answers.follow(team, task);
    }
    return held;
  }

  /** Returns only if no halt covers the task, in its team or in the owner of its repository. */
  void requireNone(LockedTeam team, Task task) {
    List<Halt> halts = covering(team, task);
    if (!halts.isEmpty()) {
      throw halts.getFirst().refusal();
    }
  }

  /** The owner's halts are raised under the holder's lock too, so that this lock is enough. */
  List<Halt> covering(LockedTeam team, Task task) {
    List<Halt> halts = new ArrayList<>(team.standing().haltsOn(subject(team, task)));
    task.reach()
        .ifPresent(reach ->
            halts.addAll(
                team.decisions().standing(team.tx(), reach.owner()).haltsOn(reach.subject())));
    return halts.stream()
        .collect(Collectors.toMap(Halt::id, halt -> halt, (first, _) -> first, LinkedHashMap::new))
        .values()
        .stream()
        .toList();
  }

  /** Reads the task's chain only if its bots matter, since a halt must be quick. */
  Subject subject(LockedTeam team, Task task) {
    if (team.standing().openHalts().stream().noneMatch(halt -> halt.scope() == Halt.Scope.BOT)) {
      return new Subject(task.row().name(), task.row().repository(), List.of());
    }
    Subject subject =
        new TaskChain(ledger.chain(team.tx(), team.id(), task.row().chain())).subject();
    for (String bot : task.nextBots(team.tx())) {
      subject = subject.with(bot);
    }
    return subject;
  }

  private void apply(LockedTeam team, Task task, Event.Ruling ruling) {
    transitions.apply(team, task, Authority.SERVER, ruling);
  }
}
