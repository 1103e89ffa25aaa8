package org.countersign.console.team;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Frame;

/** A team's rules. */
@Dependent
@Route(value = "teams/:team/settings/policy", layout = Frame.class)
public final class PolicyPage extends TabPage {
  private static final long serialVersionUID = 1L;

  @Inject
  PolicyPage(TeamDesk desk) {
    super(desk, Tab.POLICY);
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Div place = new Div();
    add(place);
    edit(place, PolicyForm::new);
    return () -> {};
  }
}
