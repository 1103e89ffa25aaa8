package org.countersign.app.run;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.countersign.app.git.Tree;
import org.countersign.core.brief.PathRules;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Role;

/** The files of one bot's run: what it is shown, and what is taken back. */
final class BotWorkspace implements AutoCloseable {
  private final Site site;
  private final BotSpec bot;
  private final RunFolder folder;
  private final Set<String> fromSetup;

  BotWorkspace(Site site, BotSpec bot, RunFolder folder, Set<String> fromSetup) {
    this.site = site;
    this.bot = bot;
    this.folder = folder;
    this.fromSetup = fromSetup;
  }

  RunFolder folder() {
    return folder;
  }

  /** The effective sandbox of a run that asks for these hosts. Ask once, with all of them. */
  Confinement confine(List<String> hosts) {
    return site.ceilings().ofBot(bot.sandboxOrDefault(), hosts, bot.webSearch());
  }

  List<Mount> mounts() {
    return folder.botMounts(bot.role() == Role.REVIEW);
  }

  /** Call it when a run has ended, and its result is to count. */
  void ran(RunOutcome outcome) {}

  /** The whole tree with the worker's change in it. Refuses a change that cannot be kept. */
  Tree collect(PathRules paths, long maxBytes, SecretMask mask) {
    // What setup made is no part of the work, unless the brief allows it and the worker wrote to
    // it.
    Set<String> skipped = new HashSet<>(fromSetup);
    skipped.removeIf(path -> paths.allows(path) && folder.wasWritten(path));
    Tree tree =
        site.git()
            .collect(
                folder.workspace(),
                site.shown(site.commit()),
                site.base(),
                skipped,
                maxBytes,
                mask,
                site.shown(site.base()));
    PathRules granted = site.granted();
    return granted == null ? tree : site.git().widen(tree, site.base(), granted);
  }

  @Override
  public void close() {
    folder.close();
  }
}
