package org.countersign.console.people;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Key;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.Invitations;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.app.people.Invitations.OpenLink;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.People.Person;
import org.countersign.app.people.PeopleRecord;
import org.countersign.app.people.Roles;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.jspecify.annotations.Nullable;

/** Who can sign in. Admins invite, give roles and disable here, and everybody makes their token. */
@Dependent
@Route(value = Links.PEOPLE, layout = Frame.class)
public final class PeoplePage extends Page {
  private static final long serialVersionUID = 1L;

  private static final int LINES_SHOWN = 20;

  private record Line(Person person, @Nullable Instant linkExpiry) {}

  private final People people;
  private final Invitations invitations;
  private final Credentials credentials;
  private final Roles roles;
  private final PeopleRecord record;

  @Inject
  PeoplePage(
      People people,
      Invitations invitations,
      Credentials credentials,
      Roles roles,
      PeopleRecord record) {
    this.roles = roles;
    this.record = record;
    this.people = people;
    this.invitations = invitations;
    this.credentials = credentials;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Person me = people.me(caller);
    Live<Line> lines = new Live<>("rows", line -> draw(caller, me, line));

    addClassName("narrow");
    add(
        Boxes.heading(
            "People", "Who can sign in. What a person may do in a team is up to its roster."));
    if (me.has(OrganisationRole.ADMIN) && invitations.areOn()) {
      add(inviteForm(caller));
    }
    add(Boxes.panel("Everybody", lines));
    if (!me.oidc()) {
      add(Boxes.panel("Your API token", new OwnToken(credentials, caller)));
    }
    Live<PeopleRecord.Line> recorded =
        new Live<>(
            "rows",
            line ->
                Boxes.div(
                    "row spread",
                    Texts.span("", told(line.text())),
                    Boxes.div("facts", Times.of(line.at()))));
    AtomicInteger shown = new AtomicInteger(LINES_SHOWN);
    Button more =
        Boxes.action(
            "Show more",
            t("Record"),
            () -> {
              shown.addAndGet(LINES_SHOWN);
              refresh();
            });
    Component history = Boxes.panel("Record", recorded, Boxes.row(more));
    add(history);
    keepFresh(() -> {
      PeopleRecord.Lines newest = record.read(caller, null, shown.get());
      recorded.showAll(newest.lines());
      more.setVisible(newest.next() != null);
      history.setVisible(recorded.isVisible());
      Map<UUID, Instant> links =
          invitations.open(caller).stream()
              .collect(Collectors.toMap(OpenLink::person, OpenLink::expiresAt));
      lines.showAll(
          people.list(caller).stream().map(one -> new Line(one, links.get(one.id()))).toList());
    });
    return "People";
  }

  private Component inviteForm(Caller caller) {
    TextField name = new TextField();
    name.setAriaLabel(t("Name"));
    name.setPlaceholder(t("Name"));
    name.setValueChangeMode(ValueChangeMode.EAGER);
    Problem problem = new Problem();
    Runnable invite =
        () ->
            problem.attempt(() -> {
              show(invitations.invite(caller, name.getValue()));
              name.clear();
            });
    name.addKeyPressListener(Key.ENTER, press -> invite.run());
    return Boxes.panel(
        "Invite a person",
        Texts.hint("You get a link to pass on. The server sends no mail."),
        Boxes.div("field-and-button", name, Boxes.primary("Invite", invite)),
        problem);
  }

  private Component draw(Caller caller, Person me, Line line) {
    Person person = line.person();
    Tone tone =
        switch (person.state()) {
          case INVITED -> Tone.WARNING;
          case ACTIVE -> Tone.GOOD;
          case DISABLED -> Tone.PLAIN;
        };
    Div facts = Boxes.div("facts");
    if (person.id().equals(me.id())) {
      facts.add(new Span(t("you")));
    }
    person.roles().forEach(role -> facts.add(new Span(Texts.label(role))));
    if (person.oidc()) {
      facts.add(new Span(t("by the identity provider")));
    }
    Instant expiry = line.linkExpiry();
    if (expiry != null) {
      facts.add(around("link open until %s", Times.of(expiry)));
    }
    Div row =
        Boxes.div(
            "row spread",
            Boxes.row(
                Texts.span("strong", person.name()),
                tone.badge(Texts.label(person.state())),
                facts));
    if (me.has(OrganisationRole.ADMIN)
        && !person.disabled()
        && (me.operator() || !person.operator())) {
      Div actions =
          person.id().equals(me.id()) ? Boxes.row() : actions(caller, person, expiry != null);
      if (!person.oidc()) {
        actions.addComponentAsFirst(
            Boxes.action("Roles", person.name(), () -> changeRoles(caller, me, person)));
      }
      row.add(actions);
    }
    return row;
  }

  private Div actions(Caller caller, Person person, boolean linkOpen) {
    String id = person.id().toString();
    Div actions = Boxes.row();
    if (linkOpen) {
      actions.add(
          Boxes.action(
              "Withdraw link",
              person.name(),
              () -> {
                invitations.withdraw(caller, id);
                refresh();
              }));
    }
    if (!person.oidc() && invitations.areOn()) {
      actions.add(
          Boxes.action("New link", person.name(), () -> show(invitations.link(caller, id))));
    }
    actions.add(Boxes.action("Disable", person.name(), () -> confirmDisabling(caller, person)));
    return actions;
  }

  private void changeRoles(Caller caller, Person me, Person person) {
    Map<OrganisationRole, Tick> ticks = new EnumMap<>(OrganisationRole.class);
    for (OrganisationRole role : OrganisationRole.values()) {
      String meaning =
          switch (role) {
            case OPERATOR ->
                "Makes organisations, and may name this server's folders and addresses.";
            case ADMIN -> "Invites people, gives these roles, makes teams and sets the budget.";
            case AUDITOR -> "Reads every team and downloads evidence. Changes nothing.";
          };
      if (role != OrganisationRole.OPERATOR || me.operator()) {
        ticks.put(role, new Tick(Texts.label(role), meaning, person.has(role)));
      }
    }
    Runnable save =
        () -> {
          roles.set(caller, person.id().toString(), Tick.ticked(ticks));
          refresh();
        };
    new Confirmation(
            t("Roles of %s", Texts.line(person.name())),
            "Save the roles",
            save,
            Boxes.div("stack tight", ticks.values().toArray(Component[]::new)),
            Texts.hint("Roles in a team are given on its roster."))
        .open();
  }

  private void confirmDisabling(Caller caller, Person person) {
    Runnable disable =
        () -> {
          invitations.disable(caller, person.id().toString());
          refresh();
        };
    new Confirmation(
            t("Disable %s?", Texts.line(person.name())),
            "Disable for good",
            disable,
            Texts.prose(
                t(
                    "Their token, links and open pages stop working at once. What they did stays on record under their name. This cannot be undone.")))
        .destructive()
        .open();
  }

  private void show(Invitation invitation) {
    refresh();
    ShownOnce.link(invitation);
  }
}
