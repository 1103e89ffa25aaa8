package org.countersign.app.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.app.git.Sight;
import org.countersign.app.run.Attempt;
import org.countersign.app.run.Site;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.Progress;
import org.countersign.core.pack.Prompt;
import org.countersign.core.pack.Skills;
import org.countersign.core.sandbox.SandboxPaths;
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
    notes = new ArrayList<>(site.git().notes(sight.commit()));
  }

  static Attempt of(Task task, Site site, Cast cast, List<String> findings) {
    Progress progress = task.row().progress();
    Flow.Asks asks = task.flow().step(progress.step()).asks();
    Role role = cast.bot().role();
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
    if (progress.outage() != null && progress.head() != null && !role.judges()) {
      briefing.notes.add(
          "An outage cut the last attempt short. The workspace holds the work so far.");
    }
    SortedMap<String, String> guidance = briefing.guidance();
    String skills = asks.skills() || cast.bot().handling().skills() ? briefing.skills(role) : "";
    if (!skills.isEmpty()) {
      guidance.put("skills: read the file of any that fits the work", skills);
    }
    return new Attempt(
        cast,
        task.pack(),
        new Prompt(
            role,
            site.policy().rules(),
            task.row().brief(),
            progress.instructions(),
            told,
            guidance,
            briefing.notes,
            site.commit(),
            site.base()),
        asks);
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
      read(name)
          .filter(text -> !guidance.containsValue(text))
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
