package org.countersign.app.lead;

import java.util.Set;
import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * Who calls the lead's tools, and for which team: a person, or the lead bot for a person.
 *
 * @param caller the person, without the scopes to approve or administer, whatever they came with
 */
public record Asker(Caller caller, String team, @Nullable Bot bot) {
  /**
   * The lead bot in one conversation.
   *
   * @param receives the highest data class that its provider may be shown
   */
  public record Bot(String name, DataClass receives, UUID conversation) {}

  public Asker {
    TokenLimits limits = caller.limits();
    caller =
        new Caller(
            caller.organisation(),
            caller.person(),
            new TokenLimits(
                caller.may(Scope.WORK) ? Set.of(Scope.READ, Scope.WORK) : Set.of(Scope.READ),
                limits != null && limits.service(),
                limits == null ? null : limits.team()));
  }

  public static Asker person(Caller caller, String team) {
    return new Asker(caller, team, null);
  }

  public static Asker lead(Caller person, String team, Bot bot) {
    return new Asker(person, team, bot);
  }

  /** A person may see all of their team's work, and answers for where their own client sends it. */
  public boolean maySee(DataClass work) {
    return bot == null || !work.isAbove(bot.receives());
  }

  boolean may(LeadTool.Effect effect) {
    return switch (effect) {
      case READS -> true;
      case PROPOSES -> caller.may(Scope.WORK);
      case ACTS -> bot == null && caller.may(Scope.WORK);
    };
  }
}
