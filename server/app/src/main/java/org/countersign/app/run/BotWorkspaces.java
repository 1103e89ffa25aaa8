package org.countersign.app.run;

import jakarta.inject.Inject;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.core.Home;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Role;

/** Fills a bot's workspace. */
@Service
final class BotWorkspaces {
  private final Home home;
  private final CommandRuns commands;

  @Inject
  BotWorkspaces(Home home, CommandRuns commands) {
    this.home = home;
    this.commands = commands;
  }

  BotWorkspace open(Site site, BotSpec bot) {
    RunFolder folder = new RunFolder(home);
    try {
      Set<String> fromSetup = prepare(site, folder);
      if (bot.role() == Role.REVIEW) {
        site.git().export(site.shown(site.base()), folder.base());
      }
      return new BotWorkspace(site, bot, folder, fromSetup);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** Under a grant a bot gets no snapshot, since setup has read the whole repository. */
  private Set<String> prepare(Site site, RunFolder folder) {
    if (site.granted() == null) {
      return commands.prepare(site, folder);
    }
    site.git().checkout(site.shown(site.commit()), site.shown(site.base()), folder.workspace());
    folder.furnishHome();
    return Set.of();
  }
}
