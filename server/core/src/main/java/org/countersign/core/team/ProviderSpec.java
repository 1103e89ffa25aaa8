package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/**
 * A model API with its key and prices.
 *
 * @param baseUrl without a final slash
 * @param prices by model
 * @param receives the highest class of data that it may be sent
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ProviderSpec(
    String name,
    Api api,
    String baseUrl,
    @Nullable String keySecret,
    Map<String, Price> prices,
    Map<Tier, String> tiers,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Tier, Effort> efforts,
    @Nullable DataClass receives,
    @Nullable Auth auth) {
  public ProviderSpec {
    // Sorted, because the JSON is digested.
    prices = Collections.unmodifiableMap(new TreeMap<>(prices));
    tiers = Collections.unmodifiableMap(new TreeMap<>(tiers));
    efforts = efforts == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(efforts));
    auth = auth == Auth.KEY ? null : auth;
  }

  public ProviderSpec(
      String name,
      Api api,
      String baseUrl,
      @Nullable String keySecret,
      Map<String, Price> prices,
      Map<Tier, String> tiers) {
    this(name, api, baseUrl, keySecret, prices, tiers, Map.of(), null, null);
  }

  /** Its host and port. Two entries with the same are one provider, whatever their names. */
  public String authority() {
    return authorityOf(baseUrl);
  }

  public static String authorityOf(String baseUrl) {
    return Target.ofUrl(baseUrl).map(Target::toString).orElse(baseUrl);
  }

  ProviderSpec receiving(@Nullable DataClass most) {
    return new ProviderSpec(name, api, baseUrl, keySecret, prices, tiers, efforts, most, auth);
  }
}
