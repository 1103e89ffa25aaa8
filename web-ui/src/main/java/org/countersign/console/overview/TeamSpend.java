package org.countersign.console.overview;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Span;
import java.util.Comparator;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.spend.Charts;
import org.countersign.core.budget.Spend;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.task.Overview;

/** A team's line in the overview's spend. */
final class TeamSpend {
  private TeamSpend() {}

  static Component of(Overview.Team team) {
    Span badge =
        team.warnings().stream()
            .max(Comparator.comparingInt(SpendReport.Standing::percent))
            .map(cap -> Tone.WARNING.badge(t("%s%% of a budget", cap.percent())))
            .orElseGet(Span::new);
    return Links.item(
        Links.spend(team.name()),
        team.name(),
        badge,
        Boxes.div(
            "amounts",
            Texts.span("", t("Today")),
            amount(team.today()),
            Texts.span("", t("This month")),
            amount(team.month())));
  }

  private static Span amount(Spend spend) {
    return Texts.span("amount", Charts.amount(spend.tokens(), spend.cost()));
  }
}
