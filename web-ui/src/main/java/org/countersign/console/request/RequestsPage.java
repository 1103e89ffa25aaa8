package org.countersign.console.request;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Nav;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Grants;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Waivers;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Named;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;

/** A team's requests, of all kinds or of one. */
@Dependent
@Route(
    value = "teams/:team/requests/:tab?(waivers|clearances|grants|access|dangers|changes)",
    layout = Frame.class)
public final class RequestsPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 20;

  private enum Tab implements Named {
    ALL(Terms.class, "Whatever relaxes a rule is requested first, and an approver decides."),
    WAIVERS(
        Terms.Waiver.class, "A waiver lets work pass one check, for a while and a number of uses."),
    CLEARANCES(Terms.Clearance.class, "A clearance allows one exact act on one target, once."),
    GRANTS(
        Terms.Grant.class,
        "A grant lets another team's bots read or write named paths in a repository."),
    ACCESS(
        Terms.Access.class,
        "An access lets one task reach more hosts. Ask for one in its brief, or on its page."),
    DANGERS(
        Terms.Dangers.class,
        "The server asks by itself when a task changes a protected path, or deletes, renames or changes dependencies under the trust level strict."),
    CHANGES(
        Terms.Change.class,
        "A wider team file, a new role, a secret or a key takes effect when it is approved. Ask for one in Settings or on the Roster.");

    private final Class<? extends Terms> type;
    private final String meaning;

    Tab(Class<? extends Terms> type, String meaning) {
      this.type = type;
      this.meaning = meaning;
    }
  }

  private final Teams teams;
  private final Requests requests;
  private final Waivers waivers;
  private final Clearances clearances;
  private final Grants grants;
  private int newestShown;

  @Inject
  RequestsPage(
      Teams teams, Requests requests, Waivers waivers, Clearances clearances, Grants grants) {
    this.teams = teams;
    this.requests = requests;
    this.waivers = waivers;
    this.clearances = clearances;
    this.grants = grants;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView view = teams.get(caller, parameter(event, "team"));
    String team = view.name();
    Tab tab =
        event
            .getRouteParameters()
            .get("tab")
            .flatMap(word -> Named.parse(Tab.class, word))
            .orElse(Tab.ALL);
    Live<RequestView> open = new Live<>("items", Labels::row);
    Live<RequestView> held = new Live<>("items", Labels::held);
    Live<RequestView> past = new Live<>("items", Labels::row);
    Paragraph none = Texts.hint("None waits for approval, and none is in force.");
    newestShown = PAGE_SIZE;
    Button older =
        Boxes.action(
            "Show older",
            "requests",
            () -> {
              newestShown += PAGE_SIZE;
              refresh();
            });
    Section heldPanel =
        Boxes.panel(
            "Held from other teams",
            Texts.hint("To use one, choose its repository in a new brief."),
            held);
    Section pastPanel = Boxes.panel("Past", past, older);
    add(
        Boxes.heading("Requests", tab.meaning),
        tabs(team, tab),
        askButtons(caller, view, tab),
        Boxes.panel("Open", open, none),
        heldPanel,
        pastPanel);
    keepFresh(() -> {
      List<RequestView> current =
          requests.matching(caller, team, tab.type::isInstance, true, Integer.MAX_VALUE).requests();
      int limit = current.size() + newestShown;
      List<RequestView> newest =
          requests.matching(caller, team, tab.type::isInstance, false, limit + 1).requests();
      List<RequestView> closed =
          newest.stream()
              .filter(
                  each -> each.state() != Request.State.PENDING && !each.state().isOpenRelaxation())
              .toList();
      open.showAll(current);
      none.setVisible(current.isEmpty());
      held.showAll(
          tab == Tab.ALL || tab == Tab.GRANTS ? grants.held(caller, team).requests() : List.of());
      heldPanel.setVisible(held.isVisible());
      past.showAll(closed.stream().limit(newestShown).toList());
      older.setVisible(closed.size() > newestShown);
      pastPanel.setVisible(past.isVisible());
    });
    return (tab == Tab.ALL ? t("Requests") : Texts.label(tab)) + " · " + team;
  }

  private static Nav tabs(String team, Tab current) {
    Nav tabs = new Nav();
    tabs.addClassName("pills");
    tabs.setAriaLabel(t("Kinds of request"));
    for (Tab tab : Tab.values()) {
      Anchor link =
          new Anchor(
              Links.requests(team) + (tab == Tab.ALL ? "" : "/" + tab.word()), Texts.label(tab));
      if (tab == current) {
        link.getElement().setAttribute("aria-current", "page");
      }
      tabs.add(link);
    }
    return tabs;
  }

  private Div askButtons(Caller caller, TeamView team, Tab tab) {
    String name = team.name();
    Div buttons = Boxes.row();
    if (tab == Tab.ALL || tab == Tab.WAIVERS) {
      buttons.add(
          new Button(
              t("Request a waiver"),
              click ->
                  WaiverDialog.open(
                      team.repositories(), form -> show(waivers.request(caller, name, form)))));
    }
    if (tab == Tab.ALL || tab == Tab.CLEARANCES) {
      buttons.add(
          new Button(
              t("Request a clearance"),
              click -> ClearanceDialog.open(form -> show(clearances.request(caller, name, form)))));
    }
    if (tab == Tab.ALL || tab == Tab.GRANTS) {
      buttons.add(
          new Button(
              t("Request a grant"),
              click ->
                  GrantDialog.open(
                      team.repositories(), form -> show(grants.request(caller, name, form)))));
    }
    buttons.setVisible(
        tab != Tab.CHANGES && tab != Tab.DANGERS && SignedIn.isOnRosterOf(team.name()));
    return buttons;
  }

  private static void show(RequestView request) {
    UI.getCurrent().navigate(Links.request(request.team(), request.id()));
  }
}
