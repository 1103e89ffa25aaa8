package org.countersign.core.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.team.Cap;
import org.countersign.core.team.Price;
import org.junit.jupiter.api.Test;

class FitTest {
  private static final Tariff TARIFF =
      new Tariff(
          List.of(
              new Price(
                  new BigDecimal(3),
                  new BigDecimal(15),
                  new BigDecimal("0.3"),
                  new BigDecimal("3.75"))));
  private static final Spend NOTHING = new Spend(0, BigDecimal.ZERO);

  @Test
  void pricesEachSortOfTokenAndTakesTheDearestForTheWorstCase() {
    assertThat(TARIFF.exact(1000, 100, 10_000, 2000))
        .isEqualTo(new Spend(13_100, new BigDecimal("0.015")));
    assertThat(TARIFF.worst(1000, 100)).isEqualTo(new Spend(1100, new BigDecimal("0.00525")));
  }

  @Test
  void lowersACapButNotBelowWhatIsOfUse() {
    assertThat(fit(tokens(5100, 0, 0), 9000))
        .isEqualTo(new Fit.Fits(5000, TARIFF.worst(100, 5000)));
    assertThat(fit(tokens(4196, 0, 0), 9000)).isInstanceOf(Fit.Fits.class);
    assertThat(fit(tokens(4195, 0, 0), 9000)).isInstanceOf(Fit.Over.class);
    assertThat(fit(tokens(110, 0, 0), 10)).isInstanceOf(Fit.Fits.class);
  }

  @Test
  void waitsOnlyIfReservationsAreAllThatIsInTheWay() {
    Account reserved = tokens(200, 0, 100);
    assertThat(((Fit.Over) fit(reserved, 10)).mayFitLater()).isTrue();
    assertThat(
            ((Fit.Over)
                    Fit.of(
                        List.of(reserved, tokens(200, 100, 0)), 10, cap -> TARIFF.worst(100, cap)))
                .mayFitLater())
        .isFalse();
  }

  @Property(seed = "4", tries = 300)
  void whatFitsIsTheMostThatKeepsEveryCap(
      @ForAll @IntRange(max = 200) int cents,
      @ForAll @IntRange(min = 1, max = 128_000) int asked,
      @ForAll @IntRange(max = 100_000) int input) {
    BigDecimal cap = BigDecimal.valueOf(cents, 2);
    Account money = new Account(Account.Period.DAY, null, new Cap(null, cap), NOTHING, NOTHING);
    switch (Fit.of(List.of(money), asked, output -> TARIFF.worst(input, output))) {
      case Fit.Fits(var held, var reservation) -> {
        assertThat(reservation.cost()).isLessThanOrEqualTo(cap);
        assertThat(held).isBetween(Math.min(asked, 4096L), (long) asked);
        assertThat(held == asked || TARIFF.worst(input, held + 1).cost().compareTo(cap) > 0)
            .isTrue();
      }
      case Fit.Over _ ->
          assertThat(TARIFF.worst(input, Math.min(asked, 4096)).cost()).isGreaterThan(cap);
    }
  }

  private static Account tokens(long cap, long spent, long reserved) {
    return new Account(
        Account.Period.RUN,
        null,
        new Cap(cap, null),
        new Spend(spent, BigDecimal.ZERO),
        new Spend(reserved, BigDecimal.ZERO));
  }

  private static Fit fit(Account account, long asked) {
    return Fit.of(List.of(account), asked, cap -> TARIFF.worst(100, cap));
  }
}
