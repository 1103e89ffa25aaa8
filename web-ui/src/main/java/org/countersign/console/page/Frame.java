package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.HasElement;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.dependency.JavaScript;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Aside;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Header;
import com.vaadin.flow.component.html.Image;
import com.vaadin.flow.component.html.Main;
import com.vaadin.flow.component.html.NativeButton;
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
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Inbox;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.People;
import org.countersign.app.people.Rights;
import org.countersign.app.people.Roles;
import org.countersign.app.team.Pulse;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.signin.SignedIn;

/** What surrounds every page: the top bar, the navigation, and the team's open halts. */
@Dependent
@JavaScript("context://scripts/navigation.js")
public final class Frame extends Div implements RouterLayout, AfterNavigationObserver {
  private static final long serialVersionUID = 1L;
  public static final int POLL_MILLIS = 1000;

  /**
   * The inbox reads all the person's teams, so that it is counted less often while they are busy.
   */
  private static final int POLLS_A_COUNT = 3;

  /** Requests expire and money is spent without an entry in a ledger. */
  private static final int LONGEST_REST = 30;

  private final Teams teams;
  private final Halts halts;
  private final Inbox inbox;
  private final Roles roles;
  private final Select<String> switcher = new Select<>();
  private final Pulse pulse;
  private final Span readOnly = Tone.PLAIN.badge(t("Read-only"));
  private final Navigation navigation =
      new Navigation(Boxes.div("team-choice", switcher, readOnly));
  private final NativeButton menu = new NativeButton(t("Menu"));
  private final Button halt = new Button(t("Halt"));
  private final HaltBanner banner = new HaltBanner();

  private final Problem problem = new Problem();
  private final Main content = new Main();
  private Rights rights;
  private boolean onTeamPage;
  private boolean arrived;
  private long lastPulse;
  private int rested;
  private int sinceCount;
  private boolean countIsOld;

  @Inject
  Frame(
      Teams teams,
      People people,
      Halts halts,
      Inbox inbox,
      Roles roles,
      Organisations organisations,
      Pulse pulse) {
    this.pulse = pulse;
    this.teams = teams;
    this.halts = halts;
    this.inbox = inbox;
    this.roles = roles;
    this.rights = roles.of(SignedIn.caller());

    Anchor brand = new Anchor(".", new Image("styles/mark.svg", ""), new Span(t("Countersign")));
    brand.addClassName("brand");
    brand.setAriaLabel("Countersign");

    switcher.setAriaLabel(t("Team"));
    switcher.addValueChangeListener(change -> {
      if (change.isFromClient() && change.getValue() != null) {
        UI.getCurrent().navigate(Links.board(change.getValue()));
      }
    });

    halt.addClassName("halt");
    halt.addThemeVariants(ButtonVariant.LUMO_ERROR, ButtonVariant.LUMO_SMALL);
    halt.addClickListener(click -> offerHalt(page().map(Page::haltTargets).orElse(List.of())));
    Button signOut = new Button(t("Sign out"), click -> SignedIn.end(UI.getCurrent()));
    signOut.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    Div person =
        Boxes.div(
            "person",
            Texts.span("strong", people.me(SignedIn.caller()).name()),
            Texts.span("hint", organisations.of(SignedIn.caller()).name()));
    Aside side =
        new Aside(
            navigation,
            Boxes.div("preferences", LanguageMenu.create(), Appearance.menu(), person, signOut));
    side.setId("menu");
    side.getElement().setAttribute("aria-label", t("Menu"));

    menu.addClassName("menu");
    menu.getElement().setAttribute("aria-controls", "menu");
    menu.addClickListener(click -> showMenu(!hasClassName("menu-open")));
    content.setId("content");
    content.getElement().setAttribute("tabindex", "-1");

    addClassName("frame");
    add(
        new Header(skipLink(), menu, brand, halt),
        side,
        Boxes.div("stage", banner, problem, content));
    addAttachListener(attach -> {
      attach.getUI().setPollInterval(POLL_MILLIS);
      Registration polling = attach.getUI().addPollListener(poll -> update(false));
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
    List<TeamView> all = teams.list(SignedIn.caller());
    List<String> names = all.stream().map(TeamView::name).toList();
    rights = roles.of(SignedIn.caller());
    String path = event.getLocation().getPath();
    Optional<String> shown =
        event
            .getRouteParameters()
            .get("team")
            .flatMap(typed -> names.stream().filter(typed::equalsIgnoreCase).findFirst());
    Optional<String> team =
        shown
            .or(() -> switcher.getOptionalValue().filter(names::contains))
            .or(() -> names.stream().findFirst());
    onTeamPage = shown.isPresent();
    switcher.setItems(names);
    team.ifPresent(switcher::setValue);
    halt.setVisible(team.filter(name -> !rights.in(name).isEmpty()).isPresent());

    readOnly.setVisible(!halt.isVisible());
    boolean keepsFiles =
        all.stream()
            .anyMatch(each -> team.equals(Optional.of(each.name())) && !each.kept().isEmpty());
    navigation.show(rights, team.orElse(null), keepsFiles, path);
    showMenu(false);
    update(true);
    if (arrived) {
      // As after loading a document, the keyboard and a screen reader start at the new content.
      content
          .getElement()
          .executeJs(
              "window.scrollTo(0, 0); this.contains(document.activeElement) || this.focus({preventScroll: true})");
    }
    arrived = true;
  }

  /** Opens the halt dialog for the team shown, with the first of these targets chosen. */
  void offerHalt(List<HaltTarget> targets) {
    HaltDialog.open(
        halts, teams.get(SignedIn.caller(), switcher.getValue()), targets, () -> update(true));
  }

  /** While nothing happens, this reads only the roles and the pulse. */
  void update(boolean afterAct) {
    problem.attempt(() -> {
      Caller caller = SignedIn.caller();
      Rights earlier = rights;
      rights = roles.of(caller);
      if (!rights.include(earlier)) {
        // Nothing that was drawn for the lost role may stay, not even an open dialog.
        UI.getCurrent().getPage().reload();
        return;
      }
      long now = pulse.of(caller);
      boolean changed = afterAct || now != lastPulse || ++rested >= LONGEST_REST;
      if (changed) {
        banner.show(onTeamPage ? halts.list(caller, switcher.getValue(), false) : List.of());
        if (!afterAct) {
          page().ifPresent(Page::catchUp);
          lastPulse = now;
        }
        rested = 0;
        countIsOld = true;
      }
      if (afterAct || (++sinceCount >= POLLS_A_COUNT && countIsOld)) {
        navigation.showWaiting(inbox.of(caller).items().size(), false);
        sinceCount = 0;
        countIsOld = false;
      }
    });
  }

  private Optional<Page> page() {
    return content.getChildren().filter(Page.class::isInstance).map(Page.class::cast).findFirst();
  }

  /** On a narrow screen, the navigation takes the page's place while it is open. */
  private void showMenu(boolean open) {
    setClassName("menu-open", open);
    menu.getElement().setAttribute("aria-expanded", Boolean.toString(open));
  }

  private Anchor skipLink() {
    Anchor skip = new Anchor("#content", t("Skip to the content"));
    skip.addClassName("skip");
    skip.setRouterIgnore(true);
    // The document's base is the console's root, to which the bare fragment would lead.
    skip.getElement()
        .executeJs("this.onclick = event => { event.preventDefault(); $0.focus() }", content);
    return skip;
  }
}
