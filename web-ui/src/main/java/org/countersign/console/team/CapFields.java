package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import org.countersign.console.form.Input;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;

/** The caps of a budget, a team's or a bot's. */
final class CapFields {
  /** Makes a form's field. */
  interface Maker {
    Input line(String keys, String label, String help);
  }

  private CapFields() {}

  static Div of(Maker form) {
    return Boxes.stack(
        pair(form, "per_run", t("Tokens for one run"), t("Cost of one run")),
        pair(form, "per_task", t("Tokens for one task"), t("Cost of one task")),
        pair(form, "per_day", t("Tokens in a day"), t("Cost in a day")),
        pair(form, "per_month", t("Tokens in a month"), t("Cost in a month")),
        Texts.hint(
            t(
                "An empty field sets no cap, and 0 lets nothing be spent. A cap on cost needs the providers' prices. Days and months are those of UTC.")));
  }

  private static Div pair(Maker form, String period, String tokens, String cost) {
    return Boxes.div(
        "pair",
        form.line("budget." + period + ".tokens", tokens, ""),
        form.line("budget." + period + ".cost", cost, ""));
  }
}
