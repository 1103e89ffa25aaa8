package org.countersign.core.team;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads one entry of providers. */
final class ProviderReader {
  static final List<String> KEYS =
      List.of(
          "name",
          "api",
          "base_url",
          "key_secret",
          "auth",
          "prices",
          "tiers",
          "efforts",
          "receives");
  static final List<String> PRICE_KEYS = List.of("input", "output", "cache_read", "cache_write");
  static final List<String> TIER_KEYS = Arrays.stream(Tier.values()).map(Tier::word).toList();

  private ProviderReader() {}

  static ProviderSpec read(Value entry) {
    Keys keys = new Keys(entry, "a provider", KEYS);
    return new ProviderSpec(
        Names.member(keys.required("name")),
        keys.required("api").oneOf(Api.class),
        Addresses.baseUrl(keys.required("base_url")),
        keys.optional("key_secret", Names::secret),
        keys.find("prices").map(ProviderReader::prices).orElse(Map.of()),
        keys.find("tiers").map(value -> byTier(value, Names::model)).orElse(Map.of()),
        keys.find("efforts")
            .map(value -> byTier(value, effort -> effort.oneOf(Effort.class)))
            .orElse(Map.of()),
        keys.mentioned("receives").map(value -> value.oneOf(DataClass.class)).orElse(null),
        keys.optional("auth", value -> value.oneOf(Auth.class)));
  }

  private static Map<String, Price> prices(Value value) {
    Map<String, Price> prices = new HashMap<>();
    for (Yaml.Entry entry : value.mapping().entries()) {
      String model = Names.model(new Value("a model", entry.key().place(), entry.key()));
      Keys keys =
          new Keys(new Value(model, entry.key().place(), entry.value()), "a price", PRICE_KEYS);
      prices.put(
          model,
          new Price(
              Quantities.money(keys.required("input")),
              Quantities.money(keys.required("output")),
              keys.optional("cache_read", Quantities::money),
              keys.optional("cache_write", Quantities::money)));
    }
    return prices;
  }

  private static <T> Map<Tier, T> byTier(Value value, Function<Value, T> reader) {
    Keys keys = new Keys(value, value.key(), TIER_KEYS);
    Map<Tier, T> tiers = new EnumMap<>(Tier.class);
    for (Tier tier : Tier.values()) {
      keys.find(tier.word()).ifPresent(found -> tiers.put(tier, reader.apply(found)));
    }
    return tiers;
  }
}
