package org.countersign.console.notify;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.PasswordField;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import org.countersign.app.notify.MailServers;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.notify.MailServer;
import org.countersign.core.notify.MailServer.MailServerForm;
import org.countersign.core.notify.MailServer.MailSetup;
import org.countersign.core.notify.MailServer.Security;
import org.jspecify.annotations.Nullable;

/** The organisation's mail server. */
final class MailServerPanel implements Panel {
  private final MailServers servers;
  private final Caller caller;
  private final boolean admin;
  private final Live<MailSetup> shown = new Live<>("stack", this::row);

  MailServerPanel(MailServers servers, Caller caller, boolean admin) {
    this.servers = servers;
    this.caller = caller;
    this.admin = admin;
  }

  @Override
  public Component draw() {
    return Boxes.panel(t("Mail server"), shown);
  }

  @Override
  public void update() {
    shown.show(servers.get(caller));
  }

  private Component row(MailSetup setup) {
    MailServer server = setup.server();
    Div row = Boxes.div("row spread");
    if (server == null) {
      row.add(new Span(t("The organisation has no mail server.")));
      if (admin) {
        row.add(new Button(t("Enter a mail server"), _ -> change(null)));
      }
      return row;
    }
    row.add(
        Boxes.row(
            Texts.code(server.target().toString()),
            Boxes.div("facts", new Span(label(server.security())), Texts.span("", server.from()))));
    if (admin) {
      row.add(
          Boxes.row(
              Boxes.action(t("Change"), t("Mail server"), () -> change(server)),
              Boxes.action(t("Remove"), t("Mail server"), this::remove)));
    }
    return row;
  }

  private void change(@Nullable MailServer old) {
    TextField server =
        Fields.line(
            t("Host and port"),
            old == null ? "" : old.target().toString(),
            t("Such as mail.example.org:587. An internal one needs the operator's permit."));
    server.setAutofocus(true);
    Select<Security> security =
        Fields.choice(t("Encryption"), List.of(Security.values()), MailServerPanel::label);
    security.setValue(old == null ? Security.STARTTLS : old.security());
    TextField from = Fields.line(t("Sender's address"), old == null ? "" : old.from(), "");
    TextField user =
        Fields.line(
            t("User"),
            old == null ? "" : old.user(),
            t("Leave it empty if the server asks for none."));
    PasswordField password = new PasswordField(t("Password"));
    password.setRevealButtonVisible(false);
    password.getElement().setAttribute("autocomplete", "new-password");
    if (old != null && !old.user().isEmpty()) {
      password.setHelperText(t("Leave it empty to keep the stored one."));
    }
    Runnable save =
        () ->
            shown.show(
                servers.set(
                    caller,
                    new MailServerForm(
                        server.getValue(),
                        security.getValue(),
                        from.getValue(),
                        user.getValue(),
                        password.getValue())));
    new Confirmation(
            t("Mail server"),
            t("Save the mail server"),
            save,
            server,
            security,
            from,
            user,
            password)
        .open();
  }

  private void remove() {
    new Confirmation(
            t("Remove the mail server?"),
            t("Remove the mail server"),
            () -> shown.show(servers.remove(caller)),
            Texts.prose(t("Nobody in the organisation gets mail afterwards.")))
        .destructive()
        .open();
  }

  private static String label(Security security) {
    return security == Security.NONE ? t("Not encrypted") : security.name();
  }
}
