package org.countersign.app.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.countersign.app.git.Sight;
import org.countersign.app.run.Attempt;
import org.countersign.app.run.Site;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.Progress;
import org.countersign.core.pack.Prompt;
import org.countersign.core.pack.Skills;
import org.countersign.core.pack.StepOrders;
import org.countersign.core.render.Fences;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.task.FlowView;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.Role;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/**
 * Puts together what a bot is told. All guidance comes from the base, where no worker had a hand.
 */
final class Briefing {
  private final Site site;
  private final CommitId base;
  private final List<String> notes;

  private Briefing(Site site, Sight sight) {
    this.site = site;
    base = sight.base();
    notes = new ArrayList<>(site.git().notes(sight));
  }

  static Attempt of(Task task, Site site, Cast cast, List<String> findings) {
    return of(task, task.row().progress().step(), site, cast, findings);
  }

  /** {@code id} is the task's step, or a branch of it. */
  static Attempt of(Task task, String id, Site site, Cast cast, List<String> findings) {
    Progress progress = task.row().progress();
    Flow.Step step = task.flow().step(id);
    Flow.Asks asks = step.asks();
    // A bot that stands in for a role which the team lacks is told what that role does.
    Role role =
        step.kind() == Flow.Kind.AGENT && asks.role() != null && task.pack().has(asks.role())
            ? asks.role()
            : cast.bot().role();
    Sight sight = site.sightOf(cast.bot());
    Briefing briefing = new Briefing(site, sight);
    briefing.notes.addAll(hidden(sight));
    // The gate saw the whole commit, and a finding may quote its output.
    List<String> told = findings.isEmpty() ? findings : site.git().denied(sight).in(findings);
    if (site.granted() != null) {
      briefing.notes.add(
          "This is another team's repository, and the workspace holds only %s. Its commits are stand-ins with other ids: the change so far is `git diff HEAD^`."
              .formatted(site.granted()));
    }
    if (progress.outage() != null && progress.head() != null && step.writes()) {
      briefing.notes.add(
          "An outage cut the last attempt short. The workspace holds the work so far.");
    }
    SortedMap<String, String> guidance = briefing.guidance();
    String skills = asks.skills() || cast.bot().handling().skills() ? briefing.skills(role) : "";
    if (!skills.isEmpty()) {
      guidance.put("skills: read the file of any that fits the work", skills);
    }
    Prompt prompt =
        new Prompt(
                role,
                site.policy().rules(),
                task.row().brief(),
                progress.instructions(),
                told,
                guidance,
                briefing.notes,
                site.commit(),
                site.base())
            .at(orders(task, id, text -> site.git().denied(sight).in(text)));
    return new Attempt(
        cast,
        task.pack(),
        task.row().foreign().map(handed -> prompt.forPeer(handed.orders())).orElse(prompt),
        asks);
  }

  /** Notes go to agents alone, so that a verdict rests on the brief and the commit. */
  private static StepOrders orders(Task task, String id, UnaryOperator<String> masked) {
    Flow.Step step = task.flow().step(id);
    if (!step.hasBot()) {
      return StepOrders.NONE;
    }
    Role role = step.asks().role();
    boolean agent = step.kind() == Flow.Kind.AGENT;
    return new StepOrders(
        id,
        step.aside(),
        agent || role == null || role == Role.REVIEW || !task.pack().has(role) ? null : role,
        step.asks().packSkills(),
        step.asks().focus(),
        task.row().progress().routeOrNone().notes().stream()
            .filter(note -> agent && !note.text().isBlank())
            .map(note ->
                new FlowView.Note(
                    note.step(), note.bot(), note.commit(), masked.apply(note.text())))
            .toList());
  }

  private static List<String> hidden(Sight sight) {
    return sight.standsIn() && sight.granted() == null
        ? List.of(
            "The bot's sandbox hides some files of the repository, which stay as they are. So the workspace's commits are stand-ins with other ids: the change so far is `git diff base`.")
        : List.of();
  }

  private SortedMap<String, String> guidance() {
    SortedMap<String, String> guidance = new TreeMap<>();
    for (String name : Prompt.GUIDANCE_FILES) {
      // What `pack render` wrote is for people's own machines, and the prompt has the pack itself.
      read(name)
          .map(text -> Fences.outside(name, text))
          .filter(text -> !text.isEmpty() && !guidance.containsValue(text))
          .ifPresent(text -> guidance.put(name, text));
    }
    return guidance;
  }

  private String skills(Role role) {
    return Skills.list(
        site.git().files(base).keySet(),
        role.judges() ? SandboxPaths.BASE : SandboxPaths.WORKSPACE,
        this::read);
  }

  private Optional<String> read(String name) {
    try {
      return site.git()
          .read(base, name, Prompt.LARGEST_GUIDANCE)
          .map(bytes -> Printable.storable(TextFile.decode(bytes, name)));
    } catch (Refusal unreadable) {
      notes.add("%s is left out of the prompt. %s".formatted(name, unreadable.reason()));
      return Optional.empty();
    }
  }
}
