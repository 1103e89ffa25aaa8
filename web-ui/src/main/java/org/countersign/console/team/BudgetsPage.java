package org.countersign.console.team;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Frame;

/** A team's caps. */
@Dependent
@Route(value = "teams/:team/settings/budgets", layout = Frame.class)
public final class BudgetsPage extends TabPage {
  private static final long serialVersionUID = 1L;

  @Inject
  BudgetsPage(TeamDesk desk) {
    super(desk, Tab.BUDGETS);
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Div place = new Div();
    add(place);
    edit(place, document -> new BudgetForm(document, team));
    return () -> {};
  }
}
