package org.countersign.console.team;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Paragraph;
import java.util.List;
import org.countersign.console.form.Form;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.core.team.TeamDocument;

/** The team's caps on spending. */
final class BudgetForm extends Form {
  private static final long serialVersionUID = 1L;

  BudgetForm(TeamDocument document, String team) {
    super(document, List.of());
    Paragraph others =
        new Paragraph(
            around(
                "A bot's own caps are in its form. %s shows what is used, and the organisation's caps.",
                new Anchor(Links.spend(team), t("Spend"))));
    others.addClassName("hint");
    add(Boxes.panel(t("Budgets"), others, CapFields.of(this::line)));
  }
}
