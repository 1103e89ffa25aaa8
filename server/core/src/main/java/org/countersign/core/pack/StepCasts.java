package org.countersign.core.pack;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Briefs;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Presence;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.flow.Switches;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/** Who does each step of a flow. A role that the team lacks is played by the class's own bot. */
public record StepCasts(Lineup lineup, Pack pack, Flow flow) {
  /**
   * How a task sets out.
   *
   * @param switches the optional steps that are on or off against the flow's default
   * @param casts all that it may need if nothing fails, the first step's first
   */
  public record Outset(Map<String, Boolean> switches, List<String> remarks, List<Cast> casts) {}

  /** Refuses what the flow does not let a brief wish for, and a team that lacks a bot. */
  public Outset outset(Brief brief) {
    return outset(brief, Briefs.wishes(brief));
  }

  /** The same, with these wishes for optional steps in the place of the brief's. */
  public Outset outset(Brief brief, Map<String, Boolean> wishes) {
    List<String> remarks = new ArrayList<>(Switches.admit(flow, wishes));
    List<String> paths = brief.paths().patterns();
    boolean scouts = lineup.treatment().scout() && (paths.isEmpty() || paths.contains("**"));
    Map<String, Boolean> switches = new TreeMap<>();
    for (String id : flow.optional()) {
      boolean usual = flow.step(id).presence() == Presence.ON;
      boolean on = wishes.getOrDefault(id, usual || (scouts && id.equals("scout")));
      Role role = flow.step(id).asks().role();
      if (on && role != null && !has(role)) {
        on = false;
        if (wishes.containsKey(id)) {
          remarks.add(
              "The step %s is skipped: the team has no bot with the role %s."
                  .formatted(id, role.word()));
        }
      }
      if (on != usual) {
        switches.put(id, on);
      }
    }
    try {
      return new Outset(switches, remarks, all(Switches.off(flow, switches)));
    } catch (Refusal refusal) {
      // A scout that only the class has sent must not cost the task, as a light one would.
      if (wishes.containsKey("scout") || !switches.remove("scout", true)) {
        throw refusal;
      }
      remarks.add("No scout goes first. " + refusal.reason());
      return new Outset(switches, remarks, all(Switches.off(flow, switches)));
    }
  }

  /** {@code strong} once work has failed. */
  public List<Cast> agent(String id, boolean strong) {
    Step step = flow.step(id);
    return at(step).worker(strong && step.writes());
  }

  /** {@code workedAt} are the providers that have served the work. */
  public List<Cast> evaluator(
      String id, int ordinal, @Nullable String worker, Set<String> workedAt) {
    Step step = flow.step(id);
    return step.blocks()
        ? at(step).reviewer(ordinal, worker, workedAt)
        : at(step).adviser(ordinal).stream()
            .map(
                cast -> new Cast(cast.bot().evaluating(), cast.tier(), cast.model(), cast.effort()))
            .toList();
  }

  /** Whether work that failed with this cast has a stronger one to go to. */
  public boolean hasStrongerThan(String id, Cast failed) {
    return at(flow.step(id)).hasStrongerThan(failed);
  }

  private Lineup at(Step step) {
    Role role = step.asks().role();
    return lineup.at(role != null && has(role) ? role : null, step.asks());
  }

  private boolean has(Role role) {
    return pack.has(role) && !lineup.team().botsWith(role).isEmpty();
  }

  private List<Cast> all(Set<String> off) {
    List<String> on =
        Stream.concat(flow.lineFrom(flow.start()).stream(), flow.steps().keySet().stream())
            .distinct()
            .filter(id -> !off.contains(id))
            .flatMap(id -> Stream.concat(Stream.of(id), flow.step(id).branches().keySet().stream()))
            .filter(id -> !off.contains(id))
            .toList();
    List<Cast> casts = new ArrayList<>();
    Set<String> workedAt = new HashSet<>();
    for (String id : ofKind(on, Kind.AGENT)) {
      List<Cast> routes = agent(id, false);
      casts.addAll(routes);
      Stream.ofNullable(routes.getFirst().bot().provider())
          .forEach(provider -> workedAt.add(lineup.team().provider(provider).authority()));
    }
    for (String id : ofKind(on, Kind.EVALUATOR)) {
      for (int i = 0; i < Math.max(1, lineup.treatment().reviews()); i++) {
        casts.addAll(evaluator(id, i, null, workedAt));
      }
    }
    if (lineup.briefClass() == BriefClass.SECURITY) {
      casts.addAll(lineup.securityBot(workedAt));
    }
    return casts.stream().distinct().toList();
  }

  private List<String> ofKind(List<String> ids, Kind kind) {
    return ids.stream().filter(id -> flow.step(id).kind() == kind).toList();
  }
}
