package org.countersign.console.notify;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.notify.Deliveries;
import org.countersign.app.notify.Webhooks;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.people.ShownOnce;
import org.countersign.core.notify.Webhook;
import org.countersign.core.notify.Webhook.MadeWebhook;
import org.countersign.core.notify.Webhook.WebhookForm;

/** The organisation's webhooks. */
final class WebhooksPanel implements Panel {
  private final Webhooks webhooks;
  private final Deliveries deliveries;
  private final Teams teams;
  private final Caller caller;
  private final boolean admin;
  private final Live<Webhook> shown = new Live<>("rows", this::row);
  private final Outcome outcome = new Outcome();

  WebhooksPanel(
      Webhooks webhooks, Deliveries deliveries, Teams teams, Caller caller, boolean admin) {
    this.webhooks = webhooks;
    this.deliveries = deliveries;
    this.teams = teams;
    this.caller = caller;
    this.admin = admin;
  }

  @Override
  public Component draw() {
    Div top =
        Boxes.div(
            "row spread",
            Texts.hint(t("Each gets a signed event for all that waits in its team.")));
    if (admin) {
      top.add(new Button(t("Add a webhook"), _ -> add()));
    }
    return Boxes.panel(t("Webhooks"), top, shown, outcome);
  }

  @Override
  public void update() {
    shown.showAll(webhooks.list(caller).webhooks());
    outcome.update();
  }

  private Component row(Webhook webhook) {
    Div row =
        Boxes.div(
            "row spread",
            Boxes.row(
                Texts.span("strong", webhook.name()),
                Boxes.div(
                    "facts",
                    Texts.span("", webhook.origin()),
                    Texts.span("", Objects.requireNonNullElse(webhook.team(), t("All teams"))))));
    if (admin) {
      row.add(
          Boxes.row(
              Boxes.action(
                  t("Send a test"),
                  webhook.name(),
                  () -> outcome.start(() -> deliveries.testWebhook(caller, webhook.name()))),
              Boxes.action(t("Remove"), webhook.name(), () -> remove(webhook))));
    }
    return row;
  }

  private void add() {
    TextField name = Fields.line(t("Name"), "", t("Such as team-chat."));
    name.setAutofocus(true);
    TextField url =
        Fields.line(
            t("Receiver's URL"),
            "",
            t("Only its host is shown afterwards. An internal one needs the operator's permit."));
    List<Optional<String>> choices =
        Stream.concat(
                Stream.of(Optional.<String>empty()),
                teams.list(caller).stream().map(team -> Optional.of(team.name())))
            .toList();
    Select<Optional<String>> team =
        Fields.choice(t("Team"), choices, choice -> choice.orElse(t("All teams")));
    Runnable add =
        () -> {
          showSecret(
              webhooks.add(
                  caller,
                  new WebhookForm(name.getValue(), url.getValue(), team.getValue().orElse(null))));
          update();
        };
    new Confirmation(t("Add a webhook"), t("Add the webhook"), add, name, url, team).open();
  }

  private static void showSecret(MadeWebhook made) {
    ShownOnce.open(
        t("Secret of %s", made.webhook().name()),
        _ ->
            Boxes.stack(
                Texts.prose(
                    t("The receiver checks each event's signature with it. It is shown only now.")),
                Boxes.copyable(t("the secret"), made.secret())));
  }

  private void remove(Webhook webhook) {
    new Confirmation(
            t("Remove the webhook %s?", webhook.name()),
            t("Remove the webhook"),
            () -> shown.showAll(webhooks.remove(caller, webhook.name()).webhooks()),
            Texts.prose(t("What has not been delivered to it is dropped.")))
        .destructive()
        .open();
  }
}
