package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Frame;
import org.countersign.core.team.TeamDocument;

/** Adds or changes a bot. */
@Dependent
@Route(value = "teams/:team/settings/bots/edit", layout = Frame.class)
public final class BotFormPage extends FormPage {
  private static final long serialVersionUID = 1L;

  @Inject
  BotFormPage(TeamDesk desk) {
    super(desk, Tab.BOTS, TeamDocument.BOTS);
  }

  @Override
  EntryForm form(Caller caller, TeamDocument document, String name) {
    return new BotForm(document, name, desk.forms.policy(caller, team).providers());
  }

  @Override
  String title(String name) {
    return name.isEmpty() ? t("New bot") : t("Bot %s", name);
  }
}
