package org.countersign.console.records;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.People.Person;
import org.countersign.app.people.Rights;
import org.countersign.app.people.Roles;
import org.countersign.app.records.PersonExports;
import org.countersign.console.ledger.Downloads;
import org.countersign.console.ledger.ErasePage;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;

/** Everybody downloads their own data here. Admins and auditors answer another person's request. */
@Dependent
@Route(value = Links.PERSONAL_DATA, layout = Frame.class)
public final class PersonalDataPage extends Page {
  private static final long serialVersionUID = 1L;

  private final PersonExports exports;
  private final People people;
  private final Roles roles;

  @Inject
  PersonalDataPage(PersonExports exports, People people, Roles roles) {
    this.exports = exports;
    this.people = people;
    this.roles = roles;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Person me = people.me(caller);
    add(
        Boxes.heading(
            t("Personal data"),
            t(
                "One file has a person's name, roles, tokens, mail address, tasks, ledger entries and reads.")),
        Boxes.panel(
            t("Your data"),
            Texts.hint(t("To have it erased, ask an admin of the organisation.")),
            Boxes.row(download(caller, me, t("Download my data")))));
    if (me.oversees()) {
      add(others(caller, me));
    }
    return t("Personal data");
  }

  private Component others(Caller caller, Person me) {
    Rights rights = roles.of(caller);
    Optional<String> team =
        rights.teams().keySet().stream()
            .filter(name -> rights.in(name).contains(TeamRole.ADMIN))
            .sorted()
            .findFirst();
    Live<Person> chosen =
        new Live<>(
            "stack",
            person -> {
              Div actions =
                  Boxes.row(
                      download(
                          caller, person, t("Download the data of %s", Texts.line(person.name()))));
              if (!me.has(OrganisationRole.ADMIN)) {
                return actions;
              }
              team.ifPresent(name ->
                  actions.add(
                      ErasePage.link(
                          name, "person/" + person.id(), t("Show what an erasure takes"))));
              return team.isPresent()
                  ? actions
                  : Boxes.stack(
                      actions,
                      Texts.hint(
                          t(
                              "An erasure needs a clearance, so you must also be an admin of a team.")));
            });
    List<Person> others =
        people.list(caller).stream().filter(one -> !one.id().equals(me.id())).toList();
    if (others.isEmpty()) {
      return Boxes.panel(
          t("Another person's data"), Texts.hint(t("There is nobody else in the organisation.")));
    }
    Select<Person> who = Fields.choice(t("Person"), others, Person::name);
    who.addValueChangeListener(_ -> chosen.show(who.getValue()));
    chosen.show(who.getValue());
    return Boxes.panel(
        t("Another person's data"),
        Texts.hint(
            t(
                "Of a team that you cannot read, the file has only each entry's number, time and kind.")),
        who,
        chosen);
  }

  private Anchor download(Caller caller, Person person, String label) {
    return Downloads.link(
        label, "person-" + person.id() + ".json", () -> exports.of(caller, person.id().toString()));
  }
}
