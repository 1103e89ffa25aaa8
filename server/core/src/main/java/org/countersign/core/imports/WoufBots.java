package org.countersign.core.imports;

import static org.countersign.core.team.TeamDocument.BOTS;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.team.Harness;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;

/** Makes bots of WOUF's bot files, on the runners and within the limits of its configuration. */
final class WoufBots {
  private static final Pattern FILE =
      Pattern.compile("(?s)\\s*---\\h*\n(.*?)\n\\h*---\\h*(?:\n(.*))?");
  private static final Pattern SIZE = Pattern.compile("(?i)([0-9.]+) ?([kmg])(?:i?b)?");

  private final Plan plan;
  private final Values config;
  private final Set<String> withFile = new HashSet<>();

  WoufBots(Plan plan, Values config) {
    this.plan = plan;
    this.config = config;
    config.below("runner").forEach(runner -> Crew.cli(runner).ifPresent(this::tiers));
  }

  static boolean isBot(String text) {
    Matcher parts = FILE.matcher(text);
    return parts.matches() && head(parts.group(1)).containsKey("role");
  }

  private static Map<String, String> head(String lines) {
    Map<String, String> head = new LinkedHashMap<>();
    lines
        .lines()
        .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
        .map(line -> line.split(" #", 2)[0].split(":", 2))
        .forEach(pair ->
            head.put(
                pair[0].strip().toLowerCase(Locale.ROOT), pair.length < 2 ? "" : pair[1].strip()));
    return head;
  }

  private void tiers(Harness cli) {
    for (Tier tier : Tier.values()) {
      String key = "runner.%s.%s".formatted(cli.word(), tier.word());
      if (Crew.isAlias(config.text(key))) {
        plan.skip(config.item(key), Crew.alias());
      } else if (config.has(key)) {
        Crew.providerOrNew(plan, cli, config.item(key))
            .ifPresent(provider ->
                config.copy(key, TeamDocument.PROVIDERS, provider.name(), "tiers", tier.word()));
      }
    }
  }

  void read(String file, String text) {
    Matcher parts = FILE.matcher(text);
    if (!parts.matches()) {
      plan.skip(Item.whole(file), "It has no keys between two --- lines, as a bot's file does.");
      return;
    }
    Values bot = new Values(plan, file, head(parts.group(1)));
    String id = bot.has("id") ? bot.text("id") : Sources.nameOf(file).replaceFirst("\\.\\w+$", "");
    withFile.add(id);
    Optional<Role> role = role(id, bot.word("role"));
    if (!bot.word("status").matches("|active|trial")) {
      bot.skip(".*", "The bot is not in use in WOUF.");
    } else if (role.isEmpty()) {
      bot.skip(".*", "The pack has no role for this bot.");
    } else {
      add(
          id,
          role.get(),
          bot,
          bot.items("id", "role", "status", "runner", "tier", "until", "commits"));
    }
    bot.skip(
        "connectors",
        bot.word("connectors").equals("none")
            ? Why.HOLDS
            : "An admin adds each connector anew, and pins its tools.");
    bot.close();
    // A bot is told the pack's text for its role, and no other.
    plan.keep(new Item(file, "text"), Objects.requireNonNullElse(parts.group(2), ""));
  }

  /** Where they have no file, these three come from {@code [tiers]}. */
  void addShipped() {
    for (Role role : List.of(Role.WORKER, Role.REVIEW, Role.DECIDE)) {
      String key = "tiers." + role.word();
      if (withFile.contains(role.word())) {
        config.skip(Pattern.quote(key), "The bot's own file decides.");
      } else if (config.has(key)) {
        add(role.word(), role, new Values(plan, "", Map.of()), config.items(key));
      }
    }
  }

  /** WOUF has five roles, and tells its planner, scout and bugfixer by their ids. */
  private static Optional<Role> role(String id, String role) {
    Optional<Role> byId =
        Named.parse(Role.class, id).filter(each -> !each.judges() && each != Role.LEAD);
    return role.equals("review")
        ? Optional.of(Role.REVIEW)
        : byId.or(() -> Named.parse(Role.class, role));
  }

  private void add(String id, Role role, Values own, List<Item> from) {
    Map<String, Object> bot = Crew.mapping("name", id, "role", role.word());
    boolean byTeam = own.word("runner").matches("|auto");
    String runner = byTeam ? config.word("team.runner") : own.word("runner");
    String tier = own.has("tier") ? own.word("tier") : config.word("tiers." + role.word());
    String objection = cast(bot, role, runner, Named.parse(Tier.class, tier).orElse(Tier.STRONG));
    if (objection != null) {
      from.forEach(item -> plan.skip(item, objection));
      own.skip("effort", Why.NO_BOT);
      return;
    }
    // These go in with the bot or not at all, since it would have more without them.
    if (own.has("until")) {
      bot.put("until", own.text("until"));
    }
    if (own.has("commits") && !own.isYes("commits") && !role.judges()) {
      bot.put("sandbox", Map.of("write", List.of()));
    }
    if (!plan.set(from, List.of(BOTS, id), bot)) {
      own.skip("effort", Why.NO_BOT);
      return;
    }
    config
        .items(
            byTeam ? "team.runner" : "",
            bot.containsKey("command") ? "runner.%s.command".formatted(runner) : "")
        .forEach(item -> plan.took(item, BOTS + "." + id));
    own.copy("effort", BOTS, id, "effort");
    limits(id, bot.containsKey("command") ? runner : String.valueOf(bot.get("harness")));
  }

  /** Gives the bot its harness, or says why not. */
  private @Nullable String cast(Map<String, Object> bot, Role role, String runner, Tier tier) {
    boolean any = runner.matches("|auto");
    if (!any && Crew.cli(runner).isEmpty()) {
      String command = config.text("runner.%s.command".formatted(runner));
      if (command.isEmpty() || role.judges() || role == Role.DECIDE || role == Role.LEAD) {
        return "Its runner has no command, or does not give the result that this role needs here.";
      }
      if (command.matches("(?s).*--(dangerously|yolo).*")) {
        return Why.LOOSENS;
      }
      bot.put("harness", "command");
      bot.put(
          "command",
          List.of(
              "sh",
              "-c",
              command
                  .replace("{prompt}", "\"$(cat \"$COUNTERSIGN_PROMPT\")\"")
                  .replace("{workdir}", "\"$PWD\"")));
      return null;
    }
    for (Harness cli :
        any ? List.of(Harness.CLAUDE, Harness.CODEX) : Crew.cli(runner).stream().toList()) {
      ProviderSpec provider = Crew.provider(plan, cli).orElse(null);
      // WOUF, too, takes the strong model for a tier that has none.
      Optional<Tier> served =
          Stream.of(tier, Tier.STRONG)
              .filter(each -> provider != null && provider.tiers().containsKey(each))
              .findFirst();
      if (provider != null && served.isPresent()) {
        bot.putAll(
            Crew.mapping(
                "harness", cli.word(), "provider", provider.name(), "tier", served.get().word()));
        return null;
      }
    }
    return Crew.NO_MODEL;
  }

  private void limits(String id, String runner) {
    String minutes = config.text("environment.timeout_minutes");
    if (!minutes.isEmpty()) {
      plan.set(
          config.item("environment.timeout_minutes"),
          List.of(BOTS, id, "limits", "time"),
          minutes.matches("[0-9]{0,5}\\.[0-9]{1,9}")
              ? new BigDecimal(minutes).multiply(BigDecimal.valueOf(60)).longValue() + "s"
              : minutes + "m");
    }
    String memory = config.text("environment.memory");
    if (!memory.isEmpty()) {
      Matcher size = SIZE.matcher(memory);
      plan.set(
          config.item("environment.memory"),
          List.of(BOTS, id, "limits", "memory"),
          size.matches() ? size.group(1) + size.group(2).toUpperCase(Locale.ROOT) + "iB" : memory);
    }
    config.copy("budget.per_day." + id, BOTS, id, "budget", "per_day", "tokens");
    if (config.word("environment.network").matches("|bridge|egress")) {
      for (String key : List.of("egress.allow", "egress.needs." + runner)) {
        plan.extend(
            config.item(key),
            List.of(BOTS, id, "network"),
            List.of(),
            WoufSettings.words(config.text(key)).stream()
                .map(host -> host.startsWith(".") ? "*" + host : host)
                .toList());
      }
    } else {
      config.skip("egress\\.(allow|needs\\..*)", Why.LOOSENS);
    }
  }
}
