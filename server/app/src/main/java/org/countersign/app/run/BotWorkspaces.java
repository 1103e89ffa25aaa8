package org.countersign.app.run;

import static java.util.stream.Collectors.joining;

import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Predicate;
import org.countersign.app.Service;
import org.countersign.app.git.Change;
import org.countersign.app.git.Sight;
import org.countersign.app.sandbox.KeptFolders;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.KeptStorage;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.sandbox.Profile;
import org.countersign.core.team.BotSpec;
import org.countersign.core.text.Printable;

/** Fills a bot's workspace with what its sandbox spec and the ceilings let it have. */
@Service
final class BotWorkspaces {
  private static final int MOST_NAMED = 10;

  private final Home home;
  private final CommandRuns commands;
  private final KeptFolders kept;

  @Inject
  BotWorkspaces(Home home, CommandRuns commands, KeptFolders kept) {
    this.home = home;
    this.commands = commands;
    this.kept = kept;
  }

  BotWorkspace open(Site site, BotSpec bot) {
    Confinement sandbox = site.ceilings().ofBot(bot.sandboxOrDefault(), List.of(), false);
    Sight sight = site.sightOf(bot);
    boolean reviewer = bot.role().judges();
    if (reviewer) {
      requireWholeChangeShown(site, bot, sight);
    }
    RunFolder folder = new RunFolder(home);
    BotWorkspace workspace = new BotWorkspace(site, bot, sight, folder);
    try {
      site.git().checkout(sight, folder.workspace());
      if (reviewer) {
        site.git().export(sight.ofBase(), folder.base());
      }
      // Under a grant, setup is the owner's, and its result is no part of what was granted.
      if (site.granted() != null || sandbox.profile() == Profile.EXCLUSIVE) {
        folder.furnishHome();
      } else {
        addSnapshot(site, sight, workspace);
      }
      KeptStorage storage = sandbox.storage();
      if (storage != null) {
        addStorage(site, bot, sight, storage, workspace);
      }
      return workspace;
    } catch (RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  private static void requireWholeChangeShown(Site site, BotSpec bot, Sight sight) {
    List<String> hidden =
        site.git().changes(site.base(), site.commit()).stream()
            .map(Change::path)
            .filter(path -> !sight.shows(path))
            .toList();
    if (!hidden.isEmpty()) {
      throw Refusal.refused(
          "review-blind",
          "The reviewer %s may not read what the change touches, and so cannot judge it: %s%s."
              .formatted(
                  bot.name(),
                  hidden.stream().limit(MOST_NAMED).map(Printable::quoted).collect(joining(", ")),
                  hidden.size() > MOST_NAMED
                      ? " and %d more".formatted(hidden.size() - MOST_NAMED)
                      : ""),
          "Let it read those paths, in its sandbox and the ceilings, and retry. Or send the task back to have that change undone.");
    }
  }

  private void addSnapshot(Site site, Sight sight, BotWorkspace workspace) {
    try {
      workspace.gotFromSetup(commands.addSnapshot(site, sight.paths(), workspace.folder()));
    } catch (Refusal refusal) {
      if (!sight.standsIn() || !refusal.code().equals(CommandRuns.SETUP_FAILED)) {
        throw refusal;
      }
      // A setup that fails on the whole base too is refused here, before it costs tokens.
      var _ = commands.snapshot(site, PathView.WHOLE);
      workspace.folder().furnishHome();
      workspace.lacks(sandbox ->
          sandbox.withholding(
              "The result of setup is withheld: it fails without the files that this bot may not read."));
    }
  }

  private void addStorage(
      Site site, BotSpec bot, Sight sight, KeptStorage storage, BotWorkspace workspace) {
    if (site.granted() != null || bot.role().judges()) {
      workspace.lacks(sandbox ->
          sandbox.withoutStorage("as it is from all reviews and all work under a grant."));
      return;
    }
    String shared = storage.shared();
    KeptFolders.Key key =
        shared == null
            ? KeptFolders.Key.own(bot.name(), site.repository().name())
            : KeptFolders.Key.shared(shared, site.lease().owner());
    Predicate<KeptFolders.About> fit =
        about ->
            about.bytes() <= storage.size()
                && !about.data().isAbove(site.errand().data())
                && (shared != null || sight.paths().showsAllOf(about.seen()));
    kept.copy(site.lease(), key, workspace.folder().storage(), fit)
        .ifPresentOrElse(
            copy -> workspace.gotStorage(copy, storage.size()),
            () ->
                workspace.lacks(sandbox ->
                    sandbox.withoutStorage(
                        "as it is larger than is allowed now, or was written with more paths in sight or under a higher data class. `countersign storage clear` gives a fresh start.")));
  }
}
