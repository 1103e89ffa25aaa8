package org.countersign.core.team;

import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.List;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** Reads the entries of bots, and checks each against the team's providers and budget. */
final class BotReader {
  static final List<String> KEYS =
      List.of(
          "name",
          "role",
          "harness",
          "provider",
          "model",
          "tier",
          "command",
          "network",
          "web_search",
          "toolchain",
          "image",
          "limits",
          "timeout",
          "budget",
          "until",
          "sandbox",
          "fallback",
          "effort",
          "version",
          "arguments",
          "resume",
          "ask_at_turn_cap",
          "skills",
          "background_tasks",
          "connectors");
  static final List<String> LIMIT_KEYS =
      List.of("time", "memory", "processes", "result", "turns", "upload");

  private final Addresses addresses;
  private final List<ProviderSpec> providers;
  private final List<ConnectorSpec> connectors;
  private final Budget budget;
  private final SandboxReader sandboxes;

  BotReader(
      Addresses addresses,
      List<ProviderSpec> providers,
      List<ConnectorSpec> connectors,
      Budget budget,
      SandboxReader sandboxes) {
    this.addresses = addresses;
    this.providers = providers;
    this.connectors = connectors;
    this.budget = budget;
    this.sandboxes = sandboxes;
  }

  BotSpec read(Value entry) {
    Keys keys = new Keys(entry, "a bot", KEYS);
    ProviderSpec provider = keys.optional("provider", this::provider);
    String name = Names.member(keys.required("name"));
    Role role = keys.required("role").oneOf(Role.class);
    Harness harness = keys.required("harness").oneOf(Harness.class);
    BotSpec bot =
        new BotSpec(
            name,
            role,
            harness,
            provider == null ? null : provider.name(),
            keys.optional("model", Names::model),
            keys.optional("tier", value -> value.oneOf(Tier.class)),
            keys.find("command").map(BotReader::command).orElse(List.of()),
            keys.list("network", Addresses::host),
            keys.find("web_search").map(Value::yesOrNo).orElse(false),
            keys.list("toolchain", addresses::folder),
            keys.optional("image", Names::image),
            limits(keys),
            // Left empty, either is refused: taken as absent, it would lift a limit.
            keys.mentioned("budget").map(TeamFile::budget).orElse(null),
            keys.mentioned("until").map(BotReader::day).orElse(null),
            sandboxes.ofBot(keys),
            new HandlingReader(keys, role, harness).read(this::provider, connectors));
    switch (bot.harness()) {
      case CLAUDE -> checkCli(bot, Api.ANTHROPIC, provider, keys);
      case CODEX -> checkCli(bot, Api.OPENAI, provider, keys);
      case COMMAND -> checkCommand(bot, keys);
    }
    if (provider == null && bot.webSearch()) {
      throw keys.missing("provider", "web_search is a provider's tool: name one, or remove it.");
    }
    if (provider != null && bot.capsCost(budget)) {
      checkPrices(bot, provider, keys.find("model").orElse(keys.required("provider")));
    }
    bot.onFallback().ifPresent(there -> checkFallback(there, keys.required("fallback")));
    return bot;
  }

  private void checkFallback(BotSpec bot, Value fallback) {
    ProviderSpec provider =
        providers.stream()
            .filter(each -> each.name().equals(bot.provider()))
            .findFirst()
            .orElseThrow();
    Tier tier = bot.tier();
    if (bot.harness() != Harness.COMMAND && tier != null && !provider.tiers().containsKey(tier)) {
      throw fallback.bad(
          "has no model, and the provider %s has none for the tier %s"
              .formatted(provider.name(), tier.word()),
          "Write \"fallback: {provider: %s, model: MODEL}\".".formatted(provider.name()));
    }
    if (bot.harness() == Harness.CODEX && bot.limits().turns() != null) {
      throw fallback.bad(
          "runs the harness codex, which cannot hold the bot's limit on turns",
          "Remove that limit, and limit its time or its budget.");
    }
    if (bot.capsCost(budget)) {
      checkPrices(bot, provider, fallback);
    }
  }

  private ProviderSpec provider(Value value) {
    String name = value.text();
    for (ProviderSpec provider : providers) {
      if (provider.name().equalsIgnoreCase(name)) {
        return provider;
      }
    }
    throw value.refusal(
        "unknown-provider",
        Printable.quoted(name) + " is not among the team's providers",
        providers.isEmpty()
            ? "Add it under providers."
            : Spelling.advice(name, providers.stream().map(ProviderSpec::name).toList()));
  }

  static List<String> command(Value value) {
    if (value.node() instanceof Yaml.Scalar) {
      throw value.refusal(
          "wrong-type",
          "needs a list: the program, then its arguments",
          "Write [program, argument], or [sh, -c, '…'] for a line of shell.");
    }
    List<String> command = value.items().stream().map(Value::verbatim).toList();
    if (command.isEmpty() || command.getFirst().isBlank()) {
      throw value.bad("names no program", "Write [program, argument].");
    }
    return command;
  }

  private static LocalDate day(Value value) {
    try {
      return LocalDate.parse(value.text());
    } catch (DateTimeParseException e) {
      throw value.bad(
          "cannot be " + Printable.quoted(value.text()),
          "Write a day as year, month and day, such as 2030-01-31.");
    }
  }

  private static BotLimits limits(Keys bot) {
    Duration timeout = bot.optional("timeout", Quantities::duration);
    Keys keys = bot.optional("limits", value -> new Keys(value, "limits", LIMIT_KEYS));
    if (keys == null) {
      return new BotLimits(timeout, null, null, null, null, null);
    }
    if (timeout != null && keys.find("time").isPresent()) {
      throw bot.required("timeout")
          .refusal("duplicate-key", "is the same as time under limits", "Keep one of them.");
    }
    return new BotLimits(
        timeout != null ? timeout : keys.optional("time", Quantities::duration),
        keys.optional("memory", Quantities::size),
        keys.optional("processes", Quantities::count),
        keys.optional("result", Quantities::size),
        keys.optional("turns", Quantities::count),
        keys.optional("upload", Quantities::size));
  }

  private static void checkCli(BotSpec bot, Api api, @Nullable ProviderSpec provider, Keys keys) {
    String harness = bot.harness().word();
    if (bot.harness() == Harness.CODEX && bot.limits().turns() != null) {
      throw keys.required("limits")
          .bad(
              "has turns, which the harness codex cannot hold",
              "Remove that, and limit its time or its budget.");
    }
    if (!bot.command().isEmpty()) {
      throw keys.required("command")
          .bad("is only for the harness command", "Remove it, or write \"harness: command\".");
    }
    if (provider == null) {
      throw keys.missing(
          "provider", "The harness %s needs one with \"api: %s\".".formatted(harness, api.word()));
    }
    if (provider.api() != api) {
      throw keys.required("provider")
          .bad(
              "%s has the api %s, which the harness %s does not speak"
                  .formatted(provider.name(), provider.api().word(), harness),
              "Name a provider with \"api: %s\".".formatted(api.word()));
    }
    if (bot.model() != null) {
      return;
    }
    Tier tier = bot.tier();
    if (tier == null) {
      throw keys.missing(
          "model", "The harness %s needs a model, or a tier of its provider.".formatted(harness));
    }
    if (!provider.tiers().containsKey(tier)) {
      throw keys.required("tier")
          .bad(
              "%s has no model at provider %s".formatted(tier.word(), provider.name()),
              "Add \"tiers: {%s: MODEL}\" to the provider.".formatted(tier.word()));
    }
  }

  private static void checkCommand(BotSpec bot, Keys keys) {
    if (bot.command().isEmpty()) {
      throw keys.missing("command", "Name the program, as in \"command: [sh, -c, '…']\".");
    }
    if (bot.model() != null && bot.provider() == null) {
      throw keys.missing("provider", "Name the provider that serves its model.");
    }
  }

  private static void checkPrices(BotSpec bot, ProviderSpec provider, Value blamed) {
    // A bot without a model of its own can be cast with that of any tier.
    Collection<String> models =
        bot.model() != null ? List.of(bot.model()) : provider.tiers().values();
    String unpriced =
        models.stream()
            .filter(model -> !provider.prices().containsKey(model))
            .findFirst()
            .orElse(null);
    if (unpriced != null || provider.prices().isEmpty()) {
      throw blamed
          .place()
          .refusal(
              "no-price",
              "the budget caps cost, but provider %s has no price for %s, which bot %s uses."
                  .formatted(
                      provider.name(), unpriced == null ? "any model" : unpriced, bot.name()),
              "Add it under the provider's prices, or cap tokens instead.");
    }
  }
}
