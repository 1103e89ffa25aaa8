package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.function.Supplier;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;

/** The file that the other tabs change, for those who prefer it. */
@Dependent
@Route(value = "teams/:team/settings/file", layout = Frame.class)
public final class TeamFilePage extends TabPage {
  private static final long serialVersionUID = 1L;

  @Inject
  TeamFilePage(TeamDesk desk) {
    super(desk, Tab.FILE);
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Supplier<String> inForce = () -> desk.teams.definition(caller, team);
    TeamFileEditor editor =
        new TeamFileEditor(
            desk.forms,
            inForce,
            applied -> {
              if (applied.team().equals(team)) {
                refreshAll();
              } else {
                UI.getCurrent().navigate(Links.settings(applied.team()));
              }
            });
    guard(editor::holdsWork);
    add(
        Boxes.panel(
            t("Team file"),
            Texts.hint(
                t(
                    "All settings are kept in this one file. The forms change it, and keep its comments.")),
            mayChange ? editor : Texts.block(inForce.get()),
            Boxes.row(Links.download(t("Download the team file"), team + ".yaml", inForce))));
    return () -> {};
  }
}
