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
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.countersign.app.people.People;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.signin.SignedIn;

/** The bar above every page: the team, its pages, and who is signed in. */
@Dependent
public final class Frame extends Div implements RouterLayout, AfterNavigationObserver {
  private static final long serialVersionUID = 1L;

  private final Teams teams;
  private final People.Person me;
  private final Select<String> switcher = new Select<>();
  private final Nav pages = new Nav();
  private final Main content = new Main();

  @Inject
  Frame(Teams teams, People people) {
    this.teams = teams;
    this.me = people.me(SignedIn.caller());
    Anchor brand = new Anchor(".", new Image("styles/mark.svg", ""), new Span("Countersign"));
    brand.addClassName("brand");
    brand.setAriaLabel("Countersign");
    switcher.setAriaLabel("Team");
    switcher.setPlaceholder("Team");
    switcher.addValueChangeListener(change -> {
      if (change.isFromClient() && change.getValue() != null) {
        UI.getCurrent().navigate(Links.board(change.getValue()));
      }
    });
    Button signOut = new Button("Sign out", click -> SignedIn.end(UI.getCurrent()));
    signOut.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    Span name = Texts.span("hint", me.name());
    Header bar =
        new Header(Boxes.div("bar", brand, switcher, pages, Boxes.div("person", name, signOut)));
    addClassName("frame");
    add(bar, content);
  }

  @Override
  public void showRouterLayoutContent(HasElement page) {
    content.getElement().appendChild(page.getElement());
  }

  @Override
  public void afterNavigation(AfterNavigationEvent event) {
    List<String> names = teams.list(SignedIn.caller()).stream().map(TeamView::name).toList();
    Optional<String> team =
        event
            .getRouteParameters()
            .get("team")
            .filter(names::contains)
            .or(switcher::getOptionalValue)
            .or(() -> names.stream().findFirst());
    switcher.setItems(names);
    switcher.setVisible(!names.isEmpty());
    String here = event.getLocation().getPath();
    pages.removeAll();
    team.ifPresent(name -> {
      switcher.setValue(name);
      link("Board", Links.board(name), here.isEmpty() ? Links.board(name) : here);
      link("New brief", Links.newBrief(name), here);
      link("Ledger", Links.ledger(name), here);
      link("Settings", Links.settings(name), here);
    });
    link("People", Links.PEOPLE, here);
    if (me.operator()) {
      link("New team", Links.NEW_TEAM, here);
    }
    getElement().executeJs("window.scrollTo(0, 0)");
  }

  private void link(String label, String address, String here) {
    Anchor link = new Anchor(address, label);
    if (address.equals(here)) {
      link.getElement().setAttribute("aria-current", "page");
    }
    pages.add(link);
  }
}
