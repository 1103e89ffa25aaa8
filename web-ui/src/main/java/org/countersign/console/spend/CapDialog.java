package org.countersign.console.spend;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.countersign.app.budget.OrganisationBudgets;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Refusal;
import org.countersign.core.budget.Account;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Sets one of the organisation's caps. */
final class CapDialog {
  private CapDialog() {}

  static void open(OrganisationBudgets budgets, Runnable done) {
    Budget budget = budgets.get(SignedIn.caller());
    Select<Account.Period> period =
        Fields.choice("For each", List.of(Account.Period.values()).reversed(), Texts::label);
    TextField cost = Fields.line("Money", "", "Such as 250.00, at the prices in the team files.");
    TextField tokens = Fields.line("Tokens", "", "Leave both empty for no cap.");
    Runnable fill =
        () -> {
          Cap cap = Objects.requireNonNullElse(period.getValue().in(budget), new Cap(null, null));
          cost.setValue(cap.cost() == null ? "" : cap.cost().toPlainString());
          tokens.setValue(Objects.toString(cap.tokens(), ""));
        };
    fill.run();
    period.addValueChangeListener(_ -> fill.run());
    Runnable save =
        () -> {
          budgets.set(
              SignedIn.caller(),
              period.getValue(),
              new Cap(number(tokens, Long::valueOf), number(cost, BigDecimal::new)));
          done.run();
        };
    new Confirmation(
            "The organisation's budget",
            "Set the cap",
            save,
            Texts.prose(t("It counts the calls of all teams together.")),
            period,
            cost,
            tokens)
        .open();
  }

  private static <T> @Nullable T number(TextField field, Function<String, T> parse) {
    try {
      return field.getValue().isBlank() ? null : parse.apply(field.getValue().strip());
    } catch (NumberFormatException e) {
      throw Refusal.badInput(
          "bad-value",
          "%s is not a number.".formatted(Printable.quoted(field.getValue())),
          "Write digits alone, with a point before any cents.");
    }
  }
}
