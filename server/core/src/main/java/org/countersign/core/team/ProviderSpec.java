package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A model API with its key and prices.
 *
 * @param baseUrl without a final slash
 * @param prices by model
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ProviderSpec(
    String name,
    Api api,
    String baseUrl,
    @Nullable String keySecret,
    Map<String, Price> prices,
    Map<Tier, String> tiers) {
  public ProviderSpec {
    // Sorted, because the JSON is digested.
    prices = Collections.unmodifiableMap(new TreeMap<>(prices));
    tiers = Collections.unmodifiableMap(new TreeMap<>(tiers));
  }
}
