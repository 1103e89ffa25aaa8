package org.countersign.app.task;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.Terms;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.pack.Lineup;
import org.countersign.core.request.AccessForm;
import org.countersign.core.request.Expiry;
import org.countersign.core.request.RequestView;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Excess;
import org.countersign.core.task.RefusedHosts;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Receivers;

/** Leave for one task to reach more hosts: asked for in its brief or after a refusal. */
@Service
public final class Accesses {
  private static final String EXPIRY = "7d";

  private final Database database;
  private final Decisions decisions;
  private final Requests requests;
  private final Transitions transitions;
  private final TaskCeilings ceilings;

  @Inject
  Accesses(
      Database database,
      Decisions decisions,
      Requests requests,
      Transitions transitions,
      TaskCeilings ceilings) {
    this.ceilings = ceilings;
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
    this.transitions = transitions;
  }

  public RequestView request(Caller caller, String teamName, AccessForm form) {
    Map<String, String> texts = Requests.grounds(form.reason(), form.ticket());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Task task = Task.find(tx, team.id(), form.task());
          if (task.row().progress().state().isFinal()) {
            throw Refusal.refused(
                "wrong-state",
                task.row().name() + " is merged, and has no more runs.",
                "Name the hosts under Egress in a new brief.");
          }
          List<String> hosts =
              form.hosts() == null || form.hosts().isEmpty()
                  ? RefusedHosts.of(RunRecords.of(tx, task.row().id()))
                  : form.hosts();
          return requests.view(
              team,
              caller,
              ask(
                  team,
                  caller,
                  task,
                  hosts,
                  Objects.requireNonNullElse(form.expires(), EXPIRY),
                  texts));
        });
  }

  /** For the hosts that a brief names. Returns the request's id. */
  String requestForBrief(LockedTeam team, Caller caller, Task task, List<String> hosts) {
    return ask(
        team,
        caller,
        task,
        hosts,
        EXPIRY,
        Requests.grounds("The brief names them under Egress.", null));
  }

  private String ask(
      LockedTeam team,
      Caller caller,
      Task task,
      List<String> typed,
      String expires,
      Map<String, String> texts) {
    List<String> hosts =
        typed.stream().map(host -> HostPattern.parse(host).toString()).distinct().toList();
    Lineup lineup = task.lineup(task.policy(team.tx()));
    Ceilings over = ceilings.over(team.tx(), task, task.policy(team.tx()));
    for (String host : hosts) {
      Excess.ofCeiling(Ceiling.reaching(List.of(host), List.of()), over, List.of())
          .ifPresent(excess -> {
            throw excess.refusal("The request");
          });
      DataClass most = new Receivers(lineup.team().hostClasses()).of(host);
      if (lineup.data().isAbove(most)) {
        throw Refusal.refused(
            "data-class",
            "This work is %s, but the host %s may receive %s data at most."
                .formatted(lineup.data().word(), host, most.word()),
            "No access lifts that. Give the host its class under host_classes in the team file.");
      }
    }
    return requests.ask(
        team,
        caller,
        new Terms.Access(task.row().name(), hosts, Expiry.parse(expires, decisions.now())),
        texts);
  }

  void onDecision(@Observes Decided decided) {
    if (decided.approved() && decided.request().terms() instanceof Terms.Access access) {
      LockedTeam team = decided.team();
      follow(team, Task.find(team.tx(), team.id(), access.task()));
    }
  }

  /**
   * A task that has stopped goes on with hosts that it has not had yet. A merged one asks no more.
   */
  void follow(LockedTeam team, Task task) {
    Progress progress = task.row().progress();
    if (progress.state().isFinal()) {
      for (Request request : of(team.standing(), task)) {
        if (request.state(decisions.now()) == Request.State.PENDING) {
          team.record(
              Authority.SERVER,
              new Act.Decline(request.id()),
              Requests.reason("The task was merged without it."));
        }
      }
    }
    boolean stopped =
        progress.state() == TaskState.BLOCKED || progress.state() == TaskState.QUESTION;
    if (stopped && progress.authorised() == null && !task.row().isErased()) {
      List<Request> fresh = spend(team, task);
      if (!fresh.isEmpty()) {
        transitions.apply(
            team,
            task,
            Authority.SERVER,
            new Event.HostsAllowed(
                fresh.stream().map(Request::id).collect(Collectors.joining(", ")),
                fresh.stream().flatMap(access -> hostsOf(access).stream()).toList()));
      }
    }
  }

  /** The hosts of each access that holds for a run which starts now. */
  SortedMap<String, List<String>> open(LockedTeam team, Task task) {
    var _ = spend(team, task);
    SortedMap<String, List<String>> open = new TreeMap<>();
    for (Request access : of(team.standing(), task)) {
      if (team.decide(Authority.SERVER, new Act.KeepAccess(access.id(), subject(task))).isEmpty()) {
        open.put(access.id(), hostsOf(access));
      }
    }
    return open;
  }

  private static List<Request> spend(LockedTeam team, Task task) {
    List<Request> spent = new ArrayList<>();
    for (Request access : of(team.standing(), task)) {
      Act.UseAccess use = new Act.UseAccess(access.id(), subject(task));
      if (team.decide(Authority.SERVER, use).isEmpty()) {
        team.record(Authority.SERVER, use);
        spent.add(access);
      }
    }
    return spent;
  }

  private static List<Request> of(Standing standing, Task task) {
    return standing.requests().stream()
        .filter(request ->
            request.terms() instanceof Terms.Access access
                && access.task().equals(task.row().name()))
        .toList();
  }

  private static List<String> hostsOf(Request access) {
    return ((Terms.Access) access.terms()).hosts();
  }

  private static Subject subject(Task task) {
    return new Subject(task.row().name(), task.row().repository(), List.of());
  }
}
