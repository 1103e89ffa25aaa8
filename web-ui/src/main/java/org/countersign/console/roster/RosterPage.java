package org.countersign.console.roster;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Labels;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Rules;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.RosterView;

/** Who is in a team, and how it approves what relaxes a rule. */
@Dependent
@Route(value = "teams/:team/roster", layout = Frame.class)
public final class RosterPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Rosters rosters;
  private final Requests requests;
  private final People people;

  @Inject
  RosterPage(Rosters rosters, Requests requests, People people) {
    this.rosters = rosters;
    this.requests = requests;
    this.people = people;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = rosters.get(caller, parameter(event, "team")).team();
    RosterDesk desk = new RosterDesk(caller, team, rosters, this::refreshAll);
    Live<RequestView> waiting = new Live<>("items", Labels::row);
    Section waitingPanel = Boxes.panel("Not yet in effect", waiting);
    Live<RosterView> members = new Live<>("roster", roster -> members(desk, roster));
    Live<RosterView> rules = new Live<>("rules", RosterPage::rules);
    add(
        Boxes.heading(t("Roster of %s", team), "Who is in the team, and what each of them may do."),
        waitingPanel,
        members,
        rules);
    keepFresh(() -> {
      RosterView roster = rosters.get(caller, team);
      members.show(roster);
      rules.show(roster);
      waiting.showAll(
          requests
              .matching(
                  caller,
                  team,
                  terms -> terms instanceof Terms.Roles || terms instanceof Terms.Signer,
                  true,
                  Integer.MAX_VALUE)
              .requests());
      waitingPanel.setVisible(waiting.isVisible());
    });
    return "Roster · " + team;
  }

  private Component members(RosterDesk desk, RosterView roster) {
    boolean admin = SignedIn.has(TeamRole.ADMIN, roster);
    Div rows = Boxes.div("rows");
    roster.members().forEach(member -> rows.add(member(desk, member, admin)));
    Div buttons = Boxes.div("row divided");
    if (admin) {
      buttons.add(
          new Button(t("Add a person"), click -> desk.add(outsiders(desk.caller(), roster))));
    }
    buttons.add(new Button(t("Add your SSH key"), click -> desk.addKey()));
    buttons.setVisible(SignedIn.isOnRosterOf(roster.team()));
    return Boxes.panel("Members", rows, buttons);
  }

  private List<People.Person> outsiders(Caller caller, RosterView roster) {
    return people.list(caller).stream()
        .filter(person -> !person.disabled())
        .filter(person ->
            roster.members().stream().noneMatch(member -> member.id().equals(person.id())))
        .toList();
  }

  private static Component member(RosterDesk desk, RosterView.Member member, boolean admin) {
    boolean own = member.id().equals(desk.caller().person());
    Div who = Boxes.row(Texts.span("strong", member.name()));
    member.roles().forEach(role -> who.add(Tone.PLAIN.badge(Texts.label(role))));
    if (own) {
      who.add(Texts.span("hint", t("you")));
    }
    Div title = Boxes.div("row spread", who);
    Div row = new Div(title);
    if (admin || own) {
      title.add(Boxes.action("Change roles", member.name(), () -> desk.changeRoles(member)));
    }
    for (String key : member.keys()) {
      Div line = Boxes.div("row spread", around("Signs with %s", Texts.code(key)));
      if (admin || own) {
        line.add(Boxes.action("Remove key", key, () -> desk.removeKey(member, key)));
      }
      row.add(line);
    }
    return row;
  }

  private static Component rules(RosterView roster) {
    Rules rules = roster.rules();
    String signatures =
        switch (rules.signatures()) {
          case NONE -> t("Not demanded.");
          case RELAXING ->
              t("Demanded for each request, and for a commit that changes instruction files.");
          case ALL -> t("Demanded for each request and each commit.");
        };
    Div open =
        Boxes.row(
            new Anchor(
                Links.requests(roster.team()),
                t("%d of at most %d", roster.openRelaxations(), rules.openRelaxations())),
            Texts.span("hint", t("waivers, clearances and grants together")));
    if (roster.openRelaxations() >= rules.openRelaxations()) {
      open.add(Tone.WARNING.badge("At the cap"));
    }
    return Boxes.panel(
        "Rules",
        new Members()
            .with(
                t("Four eyes"),
                rules.fourEyes()
                    ? t("On. Nobody approves their own request, except in a team of one.")
                    : t("Off. An approver may approve their own request."))
            .with(t("SSH signatures"), signatures)
            .with(t("Open relaxations"), open),
        Texts.hint(
            "The key “authority” of the team file sets these. Loosening one needs approval."));
  }
}
