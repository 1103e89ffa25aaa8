package org.countersign.console.people;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.PermitChanges;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.egress.Permits;

/** The internal services and local folders that one organisation may name, for the operator. */
@Dependent
@Route(value = Links.ORGANISATIONS + "/:organisation/permits", layout = Frame.class)
public final class PermitsPage extends Page {
  private static final long serialVersionUID = 1L;

  private final PermitChanges permits;

  @Inject
  PermitsPage(PermitChanges permits) {
    this.permits = permits;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String organisation = parameter(event, "organisation");
    Live<String> services = new Live<>("rows", entry -> draw(caller, organisation, entry));
    Live<String> folders = new Live<>("rows", entry -> draw(caller, organisation, entry));
    keepFresh(() -> {
      Permits now = permits.list(caller, organisation);
      services.showAll(now.services());
      folders.showAll(now.folders());
    });
    addClassName("narrow");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(
                t("Permits of %s", organisation),
                "A team file that you apply adds what it names. Others must keep to this list."),
            Boxes.primary("Add a permit", () -> permit(caller, organisation))),
        Boxes.panel(
            "Services", Texts.hint("Only these may be reached at an internal address."), services),
        Boxes.panel(
            "Folders",
            Texts.hint("Only these folders of the server may be a repository or a toolchain."),
            folders));
    return "Permits";
  }

  private Component draw(Caller caller, String organisation, String entry) {
    Runnable remove =
        () -> {
          permits.remove(caller, organisation, entry);
          refresh();
        };
    return Boxes.div(
        "row spread",
        Texts.code(entry),
        Boxes.action(
            "Remove",
            entry,
            () ->
                new Confirmation(
                        "Remove this permit?",
                        "Remove the permit",
                        remove,
                        Texts.code(entry),
                        Texts.prose(
                            t(
                                "Teams that need it are refused from their next run, fetch or push on.")))
                    .destructive()
                    .open()));
  }

  private void permit(Caller caller, String organisation) {
    TextField entry =
        Fields.line("Service or folder", "", "Such as nexus.corp.example:443, or /opt/jdk.");
    entry.setAutofocus(true);
    Runnable add =
        () -> {
          permits.add(caller, organisation, entry.getValue());
          refresh();
        };
    new Confirmation(
            "Add a permit",
            "Permit",
            add,
            Texts.prose(t("Each team of %s may then name it.", organisation)),
            entry)
        .open();
  }
}
