package org.countersign.console.notify;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import org.countersign.app.notify.Deliveries;
import org.countersign.app.notify.MailAddresses;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Words;
import org.countersign.core.language.Language;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailAddress.MailAddressForm;

/** The person's own address and language. */
final class OwnMailPanel implements Panel {
  private final MailAddresses addresses;
  private final Deliveries deliveries;
  private final Caller caller;
  private final Live<MailAddress> shown = new Live<>("stack", this::row);
  private final Outcome outcome = new Outcome();

  OwnMailPanel(MailAddresses addresses, Deliveries deliveries, Caller caller) {
    this.addresses = addresses;
    this.deliveries = deliveries;
    this.caller = caller;
  }

  @Override
  public Component draw() {
    return Boxes.panel(t("Your mail"), shown, outcome);
  }

  @Override
  public void update() {
    shown.show(addresses.get(caller));
    outcome.update();
  }

  private Component row(MailAddress mine) {
    Div row = Boxes.div("row spread");
    if (mine.address().isEmpty()) {
      row.add(
          new Span(t("You get no mail.")),
          Boxes.primary(t("Enter your address"), () -> change(mine)));
    } else {
      row.add(
          Boxes.row(
              Texts.span("strong", mine.address()),
              Boxes.div("facts", new Span(mine.language().ownName()))),
          Boxes.row(
              Boxes.action(
                  t("Send a test"),
                  t("Your mail"),
                  () -> outcome.start(() -> deliveries.testMail(caller))),
              Boxes.action(t("Change"), t("Your mail"), () -> change(mine))));
    }
    return mine.served()
        ? row
        : Boxes.stack(
            row, Texts.hint(t("No mail is sent until an admin has entered a mail server.")));
  }

  private void change(MailAddress mine) {
    TextField address =
        Fields.line(t("Mail address"), mine.address(), t("Leave it empty to get no mail."));
    address.setAutofocus(true);
    Select<Language> language =
        Fields.choice(t("Language of the mail"), List.of(Language.values()), Language::ownName);
    language.setValue(
        mine.address().isEmpty()
            ? Language.of(Words.locale()).orElse(Language.EN)
            : mine.language());
    Runnable save =
        () ->
            shown.show(
                addresses.set(
                    caller, new MailAddressForm(address.getValue(), language.getValue())));
    new Confirmation(t("Your mail"), t("Save the address"), save, address, language).open();
  }
}
