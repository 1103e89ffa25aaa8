package org.countersign.core.team;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.countersign.core.Refusal;
import org.countersign.core.harness.Harnesses;

/** Reads the keys of a bot that say how its harness is driven. */
record HandlingReader(Keys bot, Role role, Harness harness) {
  static final List<String> FALLBACK_KEYS = List.of("provider", "harness", "model");

  Handling read(Function<Value, ProviderSpec> providers, List<ConnectorSpec> connectors) {
    return new Handling(
        bot.optional("fallback", value -> fallback(value, providers)),
        bot.optional("effort", value -> value.oneOf(Effort.class)),
        bot.optional("version", value -> forCli(value).parsed(Harnesses::checkedVersion)),
        bot.find("arguments").map(this::arguments).orElse(List.of()),
        isOn("resume", value -> forCli(forWorker(value))),
        isOn("ask_at_turn_cap", value -> forClaude(forWorker(value))),
        isOn("skills", value -> value),
        isOn("background_tasks", this::forClaude),
        bot.list("connectors", value -> ConnectorReader.given(value, connectors, role)));
  }

  private Handling.Fallback fallback(Value value, Function<Value, ProviderSpec> providers) {
    if (bot.find("provider").isEmpty()) {
      throw bot.missing("provider", "A fallback stands in for a provider: name one, or remove it.");
    }
    if (value.node() instanceof Yaml.Scalar) {
      ProviderSpec provider = providers.apply(value);
      return new Handling.Fallback(provider.name(), harnessFor(provider), null);
    }
    Keys keys = new Keys(value, "a fallback", FALLBACK_KEYS);
    ProviderSpec provider = providers.apply(keys.required("provider"));
    Harness fitting = harnessFor(provider);
    if (keys.find("harness").map(named -> named.oneOf(Harness.class)).orElse(fitting) != fitting) {
      throw keys.required("harness")
          .bad(
              "must be %s, for this bot at the provider %s"
                  .formatted(fitting.word(), provider.name()),
              "Write that, or leave it out.");
    }
    return new Handling.Fallback(provider.name(), fitting, keys.optional("model", Names::model));
  }

  private Harness harnessFor(ProviderSpec provider) {
    if (harness == Harness.COMMAND) {
      return harness;
    }
    return provider.api() == Api.ANTHROPIC ? Harness.CLAUDE : Harness.CODEX;
  }

  private List<String> arguments(Value value) {
    List<String> arguments = value.items().stream().map(Value::verbatim).toList();
    try {
      return ExtraArguments.checked(harness, arguments);
    } catch (Refusal refusal) {
      throw value.place().refusal(refusal);
    }
  }

  private boolean isOn(String key, UnaryOperator<Value> requirement) {
    return bot.find(key).filter(Value::yesOrNo).map(requirement).isPresent();
  }

  private Value forCli(Value value) {
    return only(value, harness != Harness.COMMAND, "the harnesses claude and codex");
  }

  private Value forClaude(Value value) {
    return only(value, harness == Harness.CLAUDE, "the harness claude");
  }

  private Value forWorker(Value value) {
    return only(value, !role.judges(), "bots that do the work, since each review starts afresh");
  }

  private static Value only(Value value, boolean fits, String whom) {
    if (!fits) {
      throw value.bad("is only for " + whom, "Remove it.");
    }
    return value;
  }
}
