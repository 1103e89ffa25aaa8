package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.H2;
import com.vaadin.flow.router.BeforeEnterEvent;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Edit;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamDocument;

/** The form of the entry that the address names, or of a new one. */
abstract class FormPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final Tab tab;
  private final String list;

  FormPage(TeamDesk desk, Tab tab, String list) {
    super(desk, tab);
    this.tab = tab;
    this.list = list;
  }

  /** {@code name} is empty for a new entry. */
  abstract EntryForm form(Caller caller, TeamDocument document, String name);

  abstract String title(String name);

  @Override
  final Runnable fill(BeforeEnterEvent event, Caller caller) {
    TeamDocument document = desk.forms.open(caller, team);
    String name = event.getLocation().getQueryParameters().getSingleParameter("name").orElse("");
    if (!name.isEmpty() && !document.names(list).contains(name)) {
      add(
          Boxes.empty(
              t("The team has nothing of that name"),
              t("It may have been removed, or may still wait for approval."),
              Links.button(tab.address(team), t("Back to the list"))));
      return () -> {};
    }
    EntryForm form = form(caller, document, name);
    // The chat sends somebody here whose team has no lead.
    if (name.isEmpty()
        && form instanceof BotForm bot
        && event.getLocation().getQueryParameters().getParameters("role").contains("lead")) {
      bot.as(Role.LEAD, "lead");
    }
    form.addClassName("panel");
    form.addComponentAsFirst(new H2(title(name)));
    Editor editor = new Editor(desk, team, form, () -> UI.getCurrent().navigate(tab.address(team)));
    if (form instanceof ConnectedForm connected) {
      connected.testWith(desk.connections, () -> document, editor::attempt);
    }
    if (!name.isEmpty()) {
      List<String> path = List.of(list, name);
      editor.offerRemoval(
          t("Remove %s", name), new Edit.Put(path, document.get(path), TeamDocument.ABSENT));
    }
    guard(editor::holdsWork);
    add(editor);
    return () -> {};
  }
}
