package org.countersign.console.page;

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
      case TASK, BOT, REPOSITORY -> "The %s %s".formatted(scope.word(), name);
      case TEAM -> "The whole team " + team;
      case ORGANISATION -> "The whole organisation";
    };
  }

  String effect() {
    return switch (scope) {
      case TASK -> "Stops this task alone.";
      case BOT -> "Stops each task that this bot has worked on, or is about to.";
      case REPOSITORY -> "Stops each task in this repository, also those of other teams.";
      case TEAM -> "Stops all the team's tasks and checks.";
      case ORGANISATION -> "Stops every team. Only an admin of the organisation can retract it.";
    };
  }
}
