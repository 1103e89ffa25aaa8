package org.countersign.console.team;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Constitutions;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Texts;

/** What every bot is told first, and the rules that the team adds to it. */
@Dependent
@Route(value = "teams/:team/settings/constitution", layout = Frame.class)
public final class ConstitutionPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final Constitutions constitutions;

  @Inject
  ConstitutionPage(TeamDesk desk, Constitutions constitutions) {
    super(desk, Tab.CONSTITUTION);
    this.constitutions = constitutions;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Div place = new Div();
    add(
        Boxes.panel(
            "Constitution",
            Texts.hint(
                "Each prompt starts with these words. They change only with a release, and a task keeps those that it was submitted under."),
            PackText.of(constitutions.of(caller, team).text())),
        place);
    edit(place, RulesForm::new);
    return () -> {};
  }
}
