package org.countersign.console.notify;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.notify.Deliveries;
import org.countersign.app.notify.MailAddresses;
import org.countersign.app.notify.MailServers;
import org.countersign.app.notify.Webhooks;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.People.Person;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.signin.SignedIn;

/** Everybody enters their own address here. Admins set up the rest, and auditors read it. */
@Dependent
@Route(value = Links.NOTIFICATIONS, layout = Frame.class)
public final class NotificationsPage extends Page {
  private static final long serialVersionUID = 1L;

  private final People people;
  private final Teams teams;
  private final MailAddresses addresses;
  private final MailServers servers;
  private final Webhooks webhooks;
  private final Deliveries deliveries;

  @Inject
  NotificationsPage(
      People people,
      Teams teams,
      MailAddresses addresses,
      MailServers servers,
      Webhooks webhooks,
      Deliveries deliveries) {
    this.people = people;
    this.teams = teams;
    this.addresses = addresses;
    this.servers = servers;
    this.webhooks = webhooks;
    this.deliveries = deliveries;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Person me = people.me(caller);
    boolean admin = me.has(OrganisationRole.ADMIN);
    List<Panel> panels = new ArrayList<>(List.of(new OwnMailPanel(addresses, deliveries, caller)));
    if (me.oversees()) {
      panels.add(new MailServerPanel(servers, caller, admin));
      panels.add(new WebhooksPanel(webhooks, deliveries, teams, caller, admin));
      panels.add(new DeliveriesPanel(deliveries, caller, admin));
    }
    add(
        Boxes.heading(
            t("Notifications"),
            t(
                "A mail or a webhook tells when a task or a request waits for a person. It never holds a brief, a diff or a reason.")));
    panels.forEach(panel -> add(panel.draw()));
    keepFresh(() -> panels.forEach(Panel::update));
    return t("Notifications");
  }
}
