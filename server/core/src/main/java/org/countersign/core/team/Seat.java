package org.countersign.core.team;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** The provider and the model that a flow's step names. Both must be the team file's. */
public record Seat(@Nullable String provider, @Nullable String model) {
  public static final Seat ANY = new Seat(null, null);

  /**
   * The bots as they run there. Those that the team file has at the provider come first; failing
   * them, one moves over from another provider with the same API.
   */
  List<BotSpec> take(TeamSpec team, List<BotSpec> bots, Tier wanted) {
    if (equals(ANY) || bots.isEmpty()) {
      return bots;
    }
    List<BotSpec> there =
        provider == null
            ? bots
            : bots.stream()
                .flatMap(bot ->
                    bot.routes().stream()
                        .filter(route -> provider.equalsIgnoreCase(route.provider()))
                        .limit(1))
                .map(bot -> bot.seated(bot.provider(), bot.model(), bot.tier(), false))
                .toList();
    List<BotSpec> seated =
        (there.isEmpty() ? moved(team, bots, wanted) : there)
            .stream().flatMap(bot -> withModel(team, bot).stream()).toList();
    if (seated.isEmpty()) {
      throw Refusal.refused(
          "no-bot-for-step",
          "A step of the flow asks for %s, and no bot with the role %s can use that."
              .formatted(
                  String.join("/", Stream.of(provider, model).filter(Objects::nonNull).toList()),
                  bots.getFirst().role().word()),
          "Name a provider of the team file with the bot's API, and a model that it lists under tiers or prices.");
    }
    return seated;
  }

  private List<BotSpec> moved(TeamSpec team, List<BotSpec> bots, Tier wanted) {
    return team.providers().stream()
        .filter(to -> to.name().equalsIgnoreCase(provider))
        .filter(to -> model != null || !to.tiers().isEmpty())
        .flatMap(to ->
            bots.stream()
                .filter(bot ->
                    bot.provider() != null && team.provider(bot.provider()).api() == to.api())
                .map(bot -> bot.seated(to.name(), null, tierAt(to, bot, wanted), false)))
        .toList();
  }

  /** Failing the wanted one its best, since work that has failed asks for strong wherever it is. */
  private @Nullable Tier tierAt(ProviderSpec to, BotSpec bot, Tier wanted) {
    return model != null || to.tiers().containsKey(wanted)
        ? bot.tier()
        : Collections.max(to.tiers().keySet());
  }

  /** The model keeps the lowest tier that a bot of the team claims for it. */
  private Optional<BotSpec> withModel(TeamSpec team, BotSpec bot) {
    String at = bot.provider();
    if (model == null || at == null) {
      return Optional.of(bot).filter(_ -> model == null);
    }
    List<BotSpec> users =
        team.bots().stream()
            .flatMap(each -> each.routes().stream())
            .filter(each -> at.equals(each.provider()) && model.equals(each.model()))
            .toList();
    boolean tiered = team.provider(at).tiers().containsValue(model);
    if (!tiered && users.isEmpty() && !team.provider(at).prices().containsKey(model)) {
      return Optional.empty();
    }
    Tier tier =
        users.stream()
            .flatMap(each -> Stream.ofNullable(each.tier()))
            .min(Comparator.naturalOrder())
            .orElse(tiered ? null : bot.tier());
    return Optional.of(bot.seated(at, model, tier, true));
  }
}
