package org.countersign.core.team;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Picks the bot and the model for a run. */
public final class Casting {
  /**
   * Who runs.
   *
   * @param tier the model's tier as far as the team file tells, and otherwise the wanted one
   */
  public record Cast(BotSpec bot, Tier tier, @Nullable String model, @Nullable Effort effort) {
    public Cast(BotSpec bot, Tier tier, @Nullable String model) {
      this(bot, tier, model, null);
    }
  }

  private Casting() {}

  /**
   * The role's bot that fits the tier best.
   *
   * @param ordinal 0 for the best fit, 1 for the next, and round again when the bots run out
   * @param notThisBot a bot that must not be cast, such as the author of what is to be reviewed
   */
  public static Cast of(
      TeamSpec team, Role role, Tier wanted, int ordinal, @Nullable String notThisBot) {
    return routes(
            team,
            new Part(role, wanted, Tier.LIGHT, null, DataClass.PUBLIC, notThisBot, Set.of()),
            ordinal)
        .getFirst();
  }

  /** The bot that fits best, at each of its providers that may serve: its own first. */
  public static List<Cast> routes(TeamSpec team, Part part, int ordinal) {
    return routes(team, part, Seat.ANY, ordinal);
  }

  /** The same, at the provider and on the model that a step names. */
  public static List<Cast> routes(TeamSpec team, Part part, Seat seat, int ordinal) {
    List<List<Cast>> ranked =
        seat
            .take(team, ranked(team, part.role(), part.tier(), part.notThisBot()), part.tier())
            .stream()
            .map(bot -> bot.routes().stream().map(route -> cast(team, route, part)).toList())
            .toList();
    List<List<Cast>> able =
        ranked.stream()
            .map(casts ->
                casts.stream().filter(cast -> part.objection(team, cast).isEmpty()).toList())
            .filter(casts -> !casts.isEmpty())
            .toList();
    if (able.isEmpty()) {
      throw part.objection(team, ranked.getFirst().getFirst()).orElseThrow();
    }
    return able.get(Math.floorMod(ordinal, able.size()));
  }

  private static Cast cast(TeamSpec team, BotSpec bot, Part part) {
    Cast cast = cast(bot, models(team, bot), part.tier());
    Effort effort =
        Optional.ofNullable(part.effort())
            .or(() -> Optional.ofNullable(bot.handling().effort()))
            .or(() ->
                Optional.ofNullable(bot.provider())
                    .map(provider -> team.provider(provider).efforts().get(cast.tier())))
            .orElse(null);
    return new Cast(bot, cast.tier(), cast.model(), effort);
  }

  private static List<BotSpec> ranked(
      TeamSpec team, Role role, Tier wanted, @Nullable String notThisBot) {
    List<BotSpec> bots =
        team.botsWith(role).stream()
            .filter(bot -> !bot.name().equals(notThisBot))
            .sorted(Comparator.comparingInt(bot -> misfit(bot, models(team, bot), wanted)))
            .toList();
    if (bots.isEmpty()) {
      String besides = team.botsWith(role).isEmpty() ? "" : " other than " + notThisBot;
      throw Refusal.refused(
          "no-bot-for-role",
          "Team %s has no bot with the role %s%s.".formatted(team.name(), role.word(), besides),
          "Add a bot with \"role: %s\" to the team file, and apply it.".formatted(role.word()));
    }
    return bots;
  }

  private static int misfit(BotSpec bot, Map<Tier, String> models, Tier wanted) {
    Tier tier = bot.tier();
    if (tier == wanted || (bot.model() != null && bot.model().equals(models.get(wanted)))) {
      return 0;
    }
    if (tier == null) {
      return 1;
    }
    int stronger = tier.compareTo(wanted);
    return stronger > 0 ? 1 + stronger : Tier.values().length - stronger;
  }

  private static Cast cast(BotSpec bot, Map<Tier, String> models, Tier wanted) {
    String model = bot.model();
    String ofWanted = models.get(wanted);
    if (ofWanted != null && (model == null || model.equals(ofWanted))) {
      return new Cast(bot, wanted, ofWanted);
    }
    Tier own = bot.tier();
    if (own != null) {
      return new Cast(bot, own, model != null ? model : models.get(own));
    }
    Tier ofModel =
        models.entrySet().stream()
            .filter(entry -> entry.getValue().equals(model))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(wanted);
    return new Cast(bot, ofModel, model);
  }

  private static Map<Tier, String> models(TeamSpec team, BotSpec bot) {
    return bot.provider() == null ? Map.of() : team.provider(bot.provider()).tiers();
  }
}
