package org.countersign.app.chat;

import java.util.Comparator;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Casting;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Part;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;

/** Picks a team's lead, and says what it may be shown. */
final class LeadCasting {
  private LeadCasting() {}

  static @Nullable String nameIn(TeamSpec policy) {
    return policy.botsWith(Role.LEAD).stream().map(BotSpec::name).findFirst().orElse(null);
  }

  static Cast of(TeamSpec policy) {
    if (nameIn(policy) == null) {
      throw Refusal.refused(
          "no-lead",
          "The team %s has no lead to talk to.".formatted(policy.name()),
          "Add a bot with the role lead: in the console under Settings, or in the team file.");
    }
    // Whatever a person writes here is about one of these repositories at least.
    DataClass talk =
        policy.repositories().stream()
            .map(each -> DataClass.orDefault(each.dataClass()))
            .min(Comparator.naturalOrder())
            .orElse(DataClass.INTERNAL);
    return Casting.routes(
            policy, new Part(Role.LEAD, Tier.STRONG, Tier.LIGHT, null, talk, null, Set.of()), 0)
        .getFirst();
  }

  /** A lead without a provider sends nothing anywhere. */
  static DataClass receives(TeamSpec policy, Cast cast) {
    String provider = cast.bot().provider();
    return provider == null
        ? DataClass.SECRET
        : DataClass.orDefault(policy.provider(provider).receives());
  }
}
