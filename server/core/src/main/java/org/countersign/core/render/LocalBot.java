package org.countersign.core.render;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.brief.PathRules;
import org.countersign.core.pack.Pack;
import org.countersign.core.sandbox.BotSandbox;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.sandbox.Profile;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;

/**
 * A bot as a surface gets it.
 *
 * @param agent its name there, which also names its files
 */
record LocalBot(String name, String agent, Role role, Confinement sandbox) {
  private static final String ONLY_READS = "It may change nothing.";

  /**
   * The lead works through the server alone, and a bot that a ceiling stops does not work at all.
   */
  static List<LocalBot> of(Pack pack, TeamSpec team, Ceilings ceilings) {
    List<LocalBot> bots = new ArrayList<>();
    for (BotSpec bot : team.bots()) {
      if (bot.role() != Role.LEAD) {
        sandbox(team, bot, pack.bound(ceilings, bot.role()))
            .ifPresent(given -> bots.add(new LocalBot(bot.name(), agent(bot), bot.role(), given)));
      }
    }
    return bots;
  }

  boolean onlyReads() {
    return role.judges()
        || List.of(Role.DECIDE, Role.PLANNER, Role.SCOUT).contains(role)
        || sandbox.paths().write().stream().anyMatch(rules -> rules.patterns().isEmpty());
  }

  String description() {
    return "The team's bot %s, in the role %s.".formatted(name, role.word());
  }

  /** What sets it apart from a bot with the default sandbox, less what the surface holds it to. */
  List<String> unheld(boolean holdsReading) {
    List<String> limits = new ArrayList<>();
    PathView paths = sandbox.paths();
    if (onlyReads() && !holdsReading) {
      limits.add(ONLY_READS);
    }
    if (sandbox.profile() == Profile.EXCLUSIVE) {
      limits.add("It may reach nothing but its model.");
    }
    bounds(paths.read()).forEach(rules -> limits.add("It may read only: %s.".formatted(rules)));
    if (!onlyReads()) {
      bounds(paths.write())
          .forEach(rules -> limits.add("It may change only: %s.".formatted(rules)));
    }
    if (!BotSandbox.DENIED_BY_DEFAULT.coversWithFolders(paths.denyRead())) {
      limits.add("It may not read: %s.".formatted(paths.denyRead()));
    }
    return limits;
  }

  /** All its limits, for its instructions. */
  String limits() {
    Set<String> limits = new LinkedHashSet<>(unheld(false));
    if (!sandbox.paths().denyRead().patterns().isEmpty()) {
      limits.add("It may not read: %s.".formatted(sandbox.paths().denyRead()));
    }
    List<String> hosts = sandbox.network();
    limits.add(
        hosts.isEmpty()
            ? "It may reach no host."
            : "It may reach only: %s.".formatted(String.join(", ", hosts)));
    return """
    # Your limits

    You are the team's bot %s, on a person's own machine and not in the server's sandbox. No gate
    has run, and nothing that you change is thrown away. The brief is what you are asked. Keep to
    that bot's limits even where nothing here enforces them, and ask for what you cannot get yourself.

    %s
    """
        .formatted(name, Guidance.listed(limits));
  }

  private static Stream<PathRules> bounds(List<PathRules> lists) {
    return lists.stream().filter(rules -> !rules.patterns().contains("**"));
  }

  private static Optional<Confinement> sandbox(TeamSpec team, BotSpec bot, Ceilings ceilings) {
    List<String> hosts = Stream.concat(bot.network().stream(), team.network().stream()).toList();
    try {
      return Optional.of(ceilings.ofBot(bot.sandboxOrDefault(), hosts, bot.webSearch()));
    } catch (Refusal _) {
      return Optional.empty();
    }
  }

  /** Surfaces take no dot or underscore. The digest keeps a_b apart from a-b. */
  private static String agent(BotSpec bot) {
    String name = bot.name().toLowerCase(Locale.ROOT);
    String plain = name.replaceAll("[^a-z0-9]", "-");
    return "countersign-"
        + (plain.equals(name) ? name : plain + "-" + Sha256.hex(name).substring(0, 6));
  }
}
