package org.countersign.core.imports;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Named;
import org.countersign.core.team.Api;
import org.countersign.core.team.Harness;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.TeamDocument;

/** Finds the provider for a CLI that another tool started by itself. */
final class Crew {
  static final String NO_MODEL =
      "The team has no provider with a model for it. Give a provider its tiers in the team file, and import again.";

  private Crew() {}

  static Optional<Harness> cli(String name) {
    return Named.parse(Harness.class, name).filter(harness -> harness != Harness.COMMAND);
  }

  /** The team's first that speaks this CLI's API. */
  static Optional<ProviderSpec> provider(Plan plan, Harness cli) {
    return plan.policy().providers().stream().filter(each -> each.api() == api(cli)).findFirst();
  }

  /** If the team has none, the vendor's own is added, which the CLI called before. */
  static Optional<ProviderSpec> providerOrNew(Plan plan, Harness cli, Item from) {
    if (provider(plan, cli).isEmpty()) {
      String name = api(cli).word();
      plan.set(
          from,
          List.of(TeamDocument.PROVIDERS, name),
          mapping(
              "name",
              name,
              "api",
              name,
              "base_url",
              cli == Harness.CLAUDE ? "https://api.anthropic.com" : "https://api.openai.com",
              "key_secret",
              name.toUpperCase(Locale.ROOT) + "_API_KEY"));
    }
    return provider(plan, cli);
  }

  /** Claude Code resolves these itself, but the gateway sends a bot's model as it is written. */
  static boolean isAlias(String model) {
    return model.matches("(?i)(default|best|opus|opusplan|sonnet|haiku)(\\[.*\\])?");
  }

  static String alias() {
    return "It is a CLI's short name for a model. The team's provider needs the full id.";
  }

  /** Keys and values in turn, in that order. */
  static Map<String, Object> mapping(Object... pairs) {
    Map<String, Object> mapping = new LinkedHashMap<>();
    for (int at = 0; at < pairs.length; at += 2) {
      mapping.put(pairs[at].toString(), pairs[at + 1]);
    }
    return mapping;
  }

  private static Api api(Harness cli) {
    return cli == Harness.CLAUDE ? Api.ANTHROPIC : Api.OPENAI;
  }
}
