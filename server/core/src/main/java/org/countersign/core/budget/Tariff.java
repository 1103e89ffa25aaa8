package org.countersign.core.budget;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.core.team.Price;

/** What a model's tokens cost. With several prices, the dearest counts; with none, nothing. */
public record Tariff(List<Price> prices) {
  /** A model without a price is booked at the provider's dearest. */
  public static Tariff of(Map<String, Price> prices, String model) {
    Price price = prices.get(model);
    return new Tariff(price == null ? List.copyOf(prices.values()) : List.of(price));
  }

  public Spend exact(long input, long output, long cacheRead, long cacheWrite) {
    BigDecimal cost =
        prices.stream()
            .map(price ->
                times(price.input(), input)
                    .add(times(price.output(), output))
                    .add(
                        times(
                            Objects.requireNonNullElse(price.cacheRead(), price.input()),
                            cacheRead))
                    .add(
                        times(
                            Objects.requireNonNullElse(price.cacheWrite(), price.input()),
                            cacheWrite)))
            .max(BigDecimal::compareTo)
            .orElse(BigDecimal.ZERO);
    return new Spend(input + output + cacheRead + cacheWrite, cost);
  }

  /** With all the input of the dearest sort. */
  public Spend worst(long input, long output) {
    return Stream.of(
            exact(input, output, 0, 0), exact(0, output, input, 0), exact(0, output, 0, input))
        .max(Comparator.comparing(Spend::cost))
        .orElseThrow();
  }

  private static BigDecimal times(BigDecimal perMillion, long tokens) {
    return perMillion.multiply(BigDecimal.valueOf(tokens)).movePointLeft(6);
  }
}
