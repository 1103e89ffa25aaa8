package org.countersign.console.spend;

import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.number;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.core.budget.SpendReport;

/** Bars drawn with plain elements. Each has its figure as text too. */
public record Charts(boolean inMoney) {
  public static String amount(long tokens, BigDecimal cost) {
    String counted = count(tokens, "%s token", "%s tokens");
    return cost.signum() == 0
        ? counted
        : number(
                cost.setScale(
                    cost.compareTo(BigDecimal.ONE) < 0 ? Math.clamp(cost.scale(), 2, 4) : 2,
                    RoundingMode.UP))
            + " · "
            + counted;
  }

  static Div line(Component name, double share, String style, String figure) {
    Div fill = Boxes.div("fill " + style);
    fill.setWidth(percent(share));
    return Boxes.div("share", name, Boxes.div("track", fill), Texts.span("hint", figure));
  }

  Div columns(List<SpendReport.Share> days) {
    double most = most(days);
    Div columns = Boxes.div("columns");
    columns.getElement().setAttribute("role", "list");
    for (SpendReport.Share day : days) {
      Div fill = Boxes.div("fill");
      fill.setHeight(percent(size(day) / most));
      Div column = Boxes.div("column-slot", fill);
      String label = Times.day(day.name()) + ": " + amount(day.tokens(), day.cost());
      column
          .getElement()
          .setAttribute("role", "listitem")
          .setAttribute("title", label)
          .setAttribute("aria-label", label);
      columns.add(column);
    }
    SpendReport.Share highest = Collections.max(days, Comparator.comparingDouble(this::size));
    return Boxes.div(
        "stack tight",
        Texts.hint(
            t(
                "The highest day, %s: %s",
                Times.day(highest.name()), amount(highest.tokens(), highest.cost()))),
        columns,
        Boxes.div(
            "row spread",
            Texts.span("hint", Times.day(days.getFirst().name())),
            Texts.span("hint", Times.day(days.getLast().name()))));
  }

  Div lines(List<SpendReport.Share> shares, Function<String, Component> name) {
    double most = most(shares);
    return Boxes.div(
        "stack tight",
        shares.stream()
            .map(share ->
                line(
                    name.apply(share.name()),
                    size(share) / most,
                    "",
                    amount(share.tokens(), share.cost())))
            .toArray(Component[]::new));
  }

  private double most(List<SpendReport.Share> shares) {
    return Math.max(Double.MIN_NORMAL, shares.stream().mapToDouble(this::size).max().orElse(0));
  }

  private double size(SpendReport.Share share) {
    return inMoney ? share.cost().doubleValue() : share.tokens();
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
