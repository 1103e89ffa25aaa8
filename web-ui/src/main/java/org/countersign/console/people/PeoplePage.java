package org.countersign.console.people;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Key;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.Invitations;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.app.people.Invitations.OpenLink;
import org.countersign.app.people.People;
import org.countersign.app.people.People.Person;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.jspecify.annotations.Nullable;

/** Who can sign in. The operator invites and disables here, and everybody makes their token. */
@Dependent
@Route(value = Links.PEOPLE, layout = Frame.class)
public final class PeoplePage extends Page {
  private static final long serialVersionUID = 1L;

  private record Line(Person person, @Nullable Instant linkExpiry) {}

  private final People people;
  private final Invitations invitations;
  private final Credentials credentials;

  @Inject
  PeoplePage(People people, Invitations invitations, Credentials credentials) {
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
    if (me.operator()) {
      add(inviteForm(caller));
    }
    add(
        Boxes.panel("Everybody", lines),
        Boxes.panel("Your API token", new OwnToken(credentials, caller)));
    keepFresh(() -> {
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
    name.setAriaLabel("Name");
    name.setPlaceholder("Name");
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
      facts.add(new Span("you"));
    }
    if (person.operator()) {
      facts.add(new Span("operator"));
    }
    Instant expiry = line.linkExpiry();
    if (expiry != null) {
      facts.add(new Span(new Span("link open until "), Times.of(expiry)));
    }
    Div row =
        Boxes.div(
            "row spread",
            Boxes.row(
                Texts.span("strong", person.name()),
                tone.badge(Texts.label(person.state())),
                facts));
    if (me.operator() && !person.disabled() && !person.id().equals(me.id())) {
      row.add(actions(caller, person, expiry != null));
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
    actions.add(
        Boxes.action("New link", person.name(), () -> show(invitations.link(caller, id))),
        Boxes.action("Disable", person.name(), () -> confirmDisabling(caller, person)));
    return actions;
  }

  private void confirmDisabling(Caller caller, Person person) {
    Runnable disable =
        () -> {
          invitations.disable(caller, person.id().toString());
          refresh();
        };
    new Confirmation(
            "Disable " + Texts.line(person.name()) + "?",
            "Disable for good",
            disable,
            Texts.prose(
                "Their token, links and open pages stop working at once. What they did stays on record under their name. This cannot be undone."))
        .destructive()
        .open();
  }

  private void show(Invitation invitation) {
    refresh();
    ShownOnce.open(
        "Link for " + Texts.line(invitation.person().name()),
        address ->
            Boxes.stack(
                Texts.prose("Give it to them alone: whoever uses it acts as them."),
                Boxes.copyable("the link", address + invitation.path()),
                new Paragraph(
                    new Span("It is shown only now, and works once, until "),
                    Times.of(invitation.expiresAt()),
                    new Span("."))));
  }
}
