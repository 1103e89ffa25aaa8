package org.countersign.console.team;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.BeforeLeaveEvent;
import com.vaadin.flow.router.BeforeLeaveObserver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Connections;
import org.countersign.console.form.Form;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.HaltTarget;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Labels;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Terms;
import org.countersign.core.team.TeamDocument;

/** One tab of a team's settings, under the changes that wait for approval. */
abstract class TabPage extends Page implements BeforeLeaveObserver {
  private static final long serialVersionUID = 1L;

  private record Waiting(String id, boolean outdated) {}

  protected final TeamDesk desk;
  private final Tab tab;
  private BooleanSupplier holdsWork = () -> false;
  protected String team = "";
  protected boolean mayChange;

  TabPage(TeamDesk desk, Tab tab) {
    this.desk = desk;
    this.tab = tab;
  }

  /** Adds the tab's content, and returns what brings it up to date. */
  abstract Runnable fill(BeforeEnterEvent event, Caller caller);

  @Override
  protected final String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    team = desk.teams.get(caller, parameter(event, "team")).name();
    mayChange = desk.mayChange(team);
    holdsWork = () -> false;
    Live<Waiting> waiting = new Live<>("stack tight", this::notice);
    addClassName("narrow");
    add(
        Boxes.heading(
            t("Settings of %s", team),
            mayChange
                ? t(
                    "You see the difference before a change is saved. What widens the team's reach needs approval.")
                : t("Only an admin of the team can change them.")),
        tab.bar(team),
        waiting);
    Runnable update = fill(event, caller);
    keepFresh(() -> {
      waiting.showAll(
          desk.waiting(team, Terms.Kind.POLICY).stream()
              .map(request ->
                  new Waiting(request.id(), desk.forms.isOutdated(caller, team, request.id())))
              .toList());
      update.run();
    });
    return tab.title() + " · " + team;
  }

  @Override
  public final void beforeLeave(BeforeLeaveEvent event) {
    if (holdsWork.getAsBoolean()) {
      LeaveGuard.ask(event);
    }
  }

  private Component notice(Waiting request) {
    String id = request.id();
    if (!request.outdated()) {
      return Labels.waiting(t("A change of the team waits for approval"), team, id);
    }
    Caller caller = SignedIn.caller();
    Attempts attempts = new Attempts();
    Runnable again =
        () ->
            new Review(
                    desk,
                    team,
                    () -> desk.forms.proposeAgain(caller, team, id),
                    _ -> Optional.empty(),
                    Map.of())
                .replacing(id)
                .open(() -> {
                  desk.withdraw(team, id);
                  UI.getCurrent().refreshCurrentRoute(false);
                });
    Div buttons =
        Boxes.row(
            new Button(t("Bring it up to date"), click -> attempts.attempt(List.of(), again)));
    buttons.setVisible(mayChange);
    return Tone.WARNING.notice(
        t("A waiting change is out of date"),
        new Paragraph(
            around(
                "The team has changed since the request %s was made, so that it cannot be approved.",
                new Anchor(Links.request(team, id), id))),
        attempts,
        buttons);
  }

  final void guard(BooleanSupplier unsaved) {
    holdsWork = unsaved;
  }

  /** A form for the team as a whole, which is opened anew once it is saved. */
  final void edit(Div place, Function<TeamDocument, Form> maker) {
    Editor editor =
        new Editor(
            desk,
            team,
            maker.apply(desk.forms.open(SignedIn.caller(), team)),
            () -> {
              edit(place, maker);
              refreshAll();
            });
    place.removeAll();
    place.add(editor);
    guard(editor::holdsWork);
  }

  /** The head of a tab's list. */
  final Div introduction(String explanation, String adding) {
    Anchor add = Links.button(tab.form(team, ""), adding);
    add.setVisible(mayChange);
    return Boxes.div("introduction", Texts.hint(explanation), add);
  }

  final Anchor entry(String name) {
    Anchor link = new Anchor(tab.form(team, name), Texts.line(name));
    link.addClassName("entry-name");
    return link;
  }

  final Button halt(Halt.Scope scope, String name) {
    Button halt = Boxes.action(t("Halt"), name, () -> offerHalt(new HaltTarget(scope, name)));
    halt.addThemeVariants(ButtonVariant.LUMO_ERROR);
    halt.setVisible(SignedIn.isOnRosterOf(team));
    return halt;
  }

  final ConnectionTest connectionTest(String name, Connections.Choice choice) {
    Caller caller = SignedIn.caller();
    String of = team;
    ConnectionTest test =
        new ConnectionTest(name, () -> desk.connections.test(caller, of, choice).getFirst());
    test.setVisible(mayChange);
    return test;
  }
}
