package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import org.countersign.core.authority.Halt;
import org.countersign.core.request.HaltView;
import org.jspecify.annotations.Nullable;

/** Something that can be halted. A team and an organisation have no name here. */
public record HaltTarget(Halt.Scope scope, @Nullable String name) {
  public static final HaltTarget TEAM = new HaltTarget(Halt.Scope.TEAM, null);

  public static HaltTarget of(HaltView halt) {
    return new HaltTarget(halt.scope(), halt.target());
  }

  /** Such as "The bot coder". */
  public String label(String team) {
    return switch (scope) {
      case TASK -> t("The task %s", name);
      case BOT -> t("The bot %s", name);
      case REPOSITORY -> t("The repository %s", name);
      case TEAM -> t("The whole team %s", team);
      case ORGANISATION -> t("The whole organisation");
    };
  }

  String effect() {
    return switch (scope) {
      case TASK -> t("Stops this task alone.");
      case BOT -> t("Stops each task that this bot has worked on, or is about to.");
      case REPOSITORY -> t("Stops each task in this repository, also those of other teams.");
      case TEAM -> t("Stops all the team's tasks and checks.");
      case ORGANISATION -> t("Stops every team. Only an admin of the organisation can retract it.");
    };
  }
}
