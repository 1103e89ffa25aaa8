package org.countersign.console.page;

import com.vaadin.flow.component.HasElement;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Header;
import com.vaadin.flow.component.html.Image;
import com.vaadin.flow.component.html.Main;
import com.vaadin.flow.component.html.Nav;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.router.AfterNavigationEvent;
import com.vaadin.flow.router.AfterNavigationObserver;
import com.vaadin.flow.router.RouterLayout;
import com.vaadin.flow.shared.Registration;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Inbox;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.People;
import org.countersign.app.people.Rights;
import org.countersign.app.people.Roles;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.signin.SignedIn;

/** What surrounds every page: the person's own bar, the team's bar, and its open halts. */
@Dependent
public final class Frame extends Div implements RouterLayout, AfterNavigationObserver {
  private static final long serialVersionUID = 1L;
  private static final int POLL_MILLIS = 1000;

  /** The inbox reads all the person's teams, so that it is counted less often. */
  private static final int POLLS_A_COUNT = 3;

  private final Teams teams;
  private final Halts halts;
  private final Inbox inbox;
  private final Roles roles;
  private final Select<String> switcher = new Select<>();
  private final Nav ownPages = new Nav();
  private final Nav teamPages = new Nav();
  private final Div teamBar = Boxes.div("bar team-bar", switcher, teamPages);
  private final Span waiting = Texts.span("waiting", "");
  private final Button halt = new Button("Halt");
  private final HaltBanner banner = new HaltBanner();
  private final Span readOnly = Tone.PLAIN.badge("Read-only");
  private final Problem problem = new Problem();
  private final Main content = new Main();
  private Rights rights;
  private boolean onTeamPage;
  private int polls;

  @Inject
  Frame(
      Teams teams,
      People people,
      Halts halts,
      Inbox inbox,
      Roles roles,
      Organisations organisations) {
    this.teams = teams;
    this.halts = halts;
    this.inbox = inbox;
    this.roles = roles;
    this.rights = roles.of(SignedIn.caller());

    Anchor brand = new Anchor(".", new Image("styles/mark.svg", ""), new Span("Countersign"));
    brand.addClassName("brand");
    brand.setAriaLabel("Countersign");
    ownPages.setAriaLabel("Your pages");
    teamPages.addClassName("team-pages");
    teamPages.setAriaLabel("The team's pages");

    switcher.setAriaLabel("Team");
    switcher.setPlaceholder("Team");
    switcher.addValueChangeListener(change -> {
      if (change.isFromClient() && change.getValue() != null) {
        UI.getCurrent().navigate(Links.board(change.getValue()));
      }
    });

    halt.addClassName("halt");
    halt.addThemeVariants(ButtonVariant.LUMO_ERROR, ButtonVariant.LUMO_SMALL);
    halt.addClickListener(click ->
        offerHalt(
            content
                .getChildren()
                .flatMap(shown ->
                    shown instanceof Page page ? page.haltTargets().stream() : Stream.empty())
                .toList()));
    Button signOut = new Button("Sign out", click -> SignedIn.end(UI.getCurrent()));
    signOut.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    Span me = Texts.span("hint", people.me(SignedIn.caller()).name());
    me.setTitle(organisations.of(SignedIn.caller()).name());
    Div person = Boxes.div("person", me, signOut, halt);

    addClassName("frame");
    teamBar.add(readOnly);
    add(new Header(Boxes.div("bar", brand, ownPages, person), teamBar), banner, problem, content);
    addAttachListener(attach -> {
      attach.getUI().setPollInterval(POLL_MILLIS);
      Registration polling =
          attach.getUI().addPollListener(poll -> update(++polls % POLLS_A_COUNT == 0));
      addDetachListener(detach -> {
        polling.remove();
        detach.unregisterListener();
      });
    });
  }

  @Override
  public void showRouterLayoutContent(HasElement page) {
    content.getElement().appendChild(page.getElement());
  }

  @Override
  public void afterNavigation(AfterNavigationEvent event) {
    List<String> names = teams.list(SignedIn.caller()).stream().map(TeamView::name).toList();
    rights = roles.of(SignedIn.caller());
    String path = event.getLocation().getPath();
    // The root address shows the first team's board.
    Optional<String> shown =
        path.isEmpty()
            ? names.stream().findFirst()
            : event
                .getRouteParameters()
                .get("team")
                .flatMap(typed -> names.stream().filter(typed::equalsIgnoreCase).findFirst());
    Optional<String> team =
        shown
            .or(() -> switcher.getOptionalValue().filter(names::contains))
            .or(() -> names.stream().findFirst());
    onTeamPage = shown.isPresent();
    switcher.setItems(names);
    teamBar.setVisible(team.isPresent());
    halt.setVisible(team.filter(name -> !rights.in(name).isEmpty()).isPresent());

    readOnly.setVisible(!halt.isVisible());
    ownPages.removeAll();
    link(ownPages, "Inbox", Links.INBOX, path.equals(Links.INBOX)).add(waiting);
    link(ownPages, "People", Links.PEOPLE, path.equals(Links.PEOPLE));
    link(ownPages, "Tokens", Links.TOKENS, path.equals(Links.TOKENS));
    if (rights.has(OrganisationRole.OPERATOR)) {
      link(ownPages, "Organisations", Links.ORGANISATIONS, path.equals(Links.ORGANISATIONS));
    }
    if (rights.has(OrganisationRole.ADMIN)) {
      link(ownPages, "New team", Links.NEW_TEAM, path.equals(Links.NEW_TEAM));
    }
    teamPages.removeAll();
    team.ifPresent(name -> {
      switcher.setValue(name);
      List<String> segments = event.getLocation().getSegments();
      linkTeamPages(name, segments.size() > 2 ? segments.get(2) : "");
    });
    update(true);
    getElement().executeJs("window.scrollTo(0, 0)");
  }

  /** Opens the halt dialog for the team shown, with the first of these targets chosen. */
  void offerHalt(List<HaltTarget> targets) {
    HaltDialog.open(
        halts, teams.get(SignedIn.caller(), switcher.getValue()), targets, () -> update(true));
  }

  void update(boolean withInbox) {
    problem.attempt(() -> {
      Caller caller = SignedIn.caller();
      Rights earlier = rights;
      rights = roles.of(caller);
      if (!rights.include(earlier)) {
        // Nothing that was drawn for the lost role may stay, not even an open dialog.
        UI.getCurrent().getPage().reload();
        return;
      }
      if (withInbox) {
        int count = inbox.of(caller).items().size();
        waiting.setText(Integer.toString(count));
        waiting.setVisible(count > 0);
      }
      banner.show(onTeamPage ? halts.list(caller, switcher.getValue(), false) : List.of());
    });
  }

  private void linkTeamPages(String team, String section) {
    BiConsumer<String, String> page =
        (label, address) ->
            link(teamPages, label, address, address.equals(Links.board(team) + "/" + section));
    link(
        teamPages,
        "Board",
        Links.board(team),
        onTeamPage && (section.isEmpty() || section.equals("tasks")));
    if (rights.maySubmitTo(team)) {
      page.accept("New brief", Links.newBrief(team));
    }
    page.accept("Requests", Links.requests(team));
    page.accept("Halts", Links.halts(team));
    page.accept("Roster", Links.roster(team));
    page.accept("Spend", Links.spend(team));
    page.accept("Sandboxes", Links.sandboxes(team));
    page.accept("Ledger", Links.ledger(team));
    page.accept("Settings", Links.settings(team));
  }

  private static Anchor link(Nav pages, String label, String address, boolean current) {
    Anchor link = new Anchor(address, label);
    if (current) {
      link.getElement().setAttribute("aria-current", "page");
    }
    pages.add(link);
    return link;
  }
}
