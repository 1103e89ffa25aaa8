package org.countersign.console.people;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.Organisations.Organisation;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;

/** The installation's organisations, for its operator. */
@Dependent
@Route(value = Links.ORGANISATIONS, layout = Frame.class)
public final class OrganisationsPage extends Page {
  private static final long serialVersionUID = 1L;

  private static final int AT_A_TIME = 25;

  private final Organisations organisations;
  private final TextField search = new TextField();
  private final Live<Organisation> rows = new Live<>("rows", one -> draw(SignedIn.caller(), one));
  private final Component none = Texts.hint("No organisation matches.");
  private final Button more = Boxes.action("Show more", t("Organisations"), this::showMore);
  private List<Organisation> all = List.of();
  private int shown = AT_A_TIME;

  @Inject
  OrganisationsPage(Organisations organisations) {
    this.organisations = organisations;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    search.setAriaLabel(t("Search"));
    search.setPlaceholder(t("Search"));
    search.setValueChangeMode(ValueChangeMode.LAZY);
    search.addValueChangeListener(change -> show());
    keepUp(() -> {
      all = organisations.list(caller);
      show();
    });
    addClassName("narrow");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(
                "Organisations",
                "Each has its own people, teams and budget. You see only the content of your own."),
            Boxes.primary("New organisation", () -> create(caller))),
        Boxes.panel("On this installation", search, rows, none, Boxes.row(more)));
    return "Organisations";
  }

  private void showMore() {
    shown += AT_A_TIME;
    show();
  }

  /** From the last reading, since a reading takes a transaction for each organisation. */
  private void show() {
    String part = search.getValue().strip().toLowerCase(Locale.ROOT);
    List<Organisation> found = all.stream().filter(one -> one.name().contains(part)).toList();
    rows.showAll(found.stream().limit(shown).toList());
    more.setVisible(found.size() > shown);
    none.setVisible(found.isEmpty());
  }

  private Component draw(Caller caller, Organisation organisation) {
    Div facts = Boxes.div("facts", Times.of(organisation.createdAt()));
    Div row = Boxes.div("row spread", Boxes.row(Texts.span("strong", organisation.name()), facts));
    row.add(
        Boxes.row(
            organisation.id().equals(caller.organisation())
                ? Tone.PLAIN.badge("Yours")
                : Boxes.action(
                    "Invite an admin", organisation.name(), () -> invite(caller, organisation)),
            Boxes.action(
                "Permits",
                organisation.name(),
                () ->
                    UI.getCurrent()
                        .navigate(Links.ORGANISATIONS + "/" + organisation.name() + "/permits"))));
    return row;
  }

  private void create(Caller caller) {
    TextField name =
        Fields.line(
            "Name", "", "Letters, digits and hyphens, as in tax-office. It cannot be changed.");
    TextField admin =
        Fields.line(
            "First admin",
            "",
            "You get a link for the person of this name. Leave it empty to name one later.");
    name.setAutofocus(true);
    Runnable create =
        () -> {
          Organisations.Founded founded =
              organisations.create(
                  caller, name.getValue(), admin.getValue().isBlank() ? null : admin.getValue());
          search.setValue(founded.organisation().name());
          refresh();
          if (founded.invitation() != null) {
            ShownOnce.link(founded.invitation());
          }
        };
    new Confirmation("New organisation", "Make the organisation", create, name, admin).open();
  }

  private void invite(Caller caller, Organisation organisation) {
    TextField name = Fields.line("Name", "", "An admin who has not signed in yet gets a new link.");
    name.setAutofocus(true);
    new Confirmation(
            t("Invite an admin to %s", organisation.name()),
            "Invite",
            () ->
                ShownOnce.link(
                    organisations.inviteAdmin(caller, organisation.name(), name.getValue())),
            Texts.prose(
                t("This goes on the organisation's record, where its admins and auditors see it.")),
            name)
        .open();
  }
}
