package org.countersign.core.team;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What a step needs of the bot that plays it.
 *
 * @param floor the lowest tier that may do it
 * @param effort what the brief asks for, if anything
 * @param data the class of what the model will read
 * @param notThisBot such as the author of what is to be reviewed
 * @param notTheseProviders by {@link ProviderSpec#authority}
 */
public record Part(
    Role role,
    Tier tier,
    Tier floor,
    @Nullable Effort effort,
    DataClass data,
    @Nullable String notThisBot,
    Set<String> notTheseProviders) {
  /** Why this cast may not play it. */
  Optional<Refusal> objection(TeamSpec team, Casting.Cast cast) {
    String bot = cast.bot().name();
    String providerName = cast.bot().provider();
    ProviderSpec provider = providerName == null ? null : team.provider(providerName);
    if (provider != null && data.isAbove(DataClass.orDefault(provider.receives()))) {
      return Optional.of(
          Refusal.refused(
              "data-class",
              "This work is %s, but the provider %s of the bot %s may receive %s data at most."
                  .formatted(
                      data.word(),
                      provider.name(),
                      bot,
                      DataClass.orDefault(provider.receives()).word()),
              "Give the team a bot with the role %s whose provider has \"receives: %s\"."
                  .formatted(role.word(), data.word())));
    }
    Tier has = lowestClaim(cast, provider);
    if (has.compareTo(floor) < 0) {
      return Optional.of(
          Refusal.refused(
              "tier-too-low",
              "This work never runs below the tier %s, but the bot %s has only a %s model."
                  .formatted(floor.word(), bot, has.word()),
              "Give a bot with the role %s a %s model, in the team file."
                  .formatted(role.word(), floor.word())));
    }
    if (provider != null && notTheseProviders.contains(provider.authority())) {
      return Optional.of(
          Refusal.refused(
              "same-provider",
              "The team wants reviews on another provider than the work, but the bot %s uses %s, as the worker does."
                  .formatted(bot, provider.authority()),
              "Give a reviewer another provider, or a fallback at one."));
    }
    return Optional.empty();
  }

  /** A bot's own word on its tier does not raise a model that its provider lists lower. */
  private static Tier lowestClaim(Casting.Cast cast, @Nullable ProviderSpec provider) {
    return Stream.ofNullable(provider)
        .flatMap(known -> known.tiers().entrySet().stream())
        .filter(listed -> listed.getValue().equals(cast.model()))
        .map(Map.Entry::getKey)
        .max(Comparator.naturalOrder())
        .filter(listed -> listed.compareTo(cast.tier()) < 0)
        .orElse(cast.tier());
  }
}
