package org.countersign.console.notify;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import java.time.Instant;
import java.util.List;
import org.countersign.app.notify.Deliveries;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.notify.Sending;
import org.countersign.core.notify.Sending.DeliveryPage;

/** The deliveries that failed, or all of them. */
final class DeliveriesPanel implements Panel {
  private static final int STEP = 20;
  private static final int MOST = 200;

  private final Deliveries deliveries;
  private final Caller caller;
  private final boolean admin;
  private final Live<Sending> shown = new Live<>("rows", this::row);
  private final Component none = Texts.hint(t("There are none from the last 30 days."));
  private final Select<Boolean> failing =
      Fields.choice(
          t("Show"),
          List.of(true, false),
          only -> only ? t("Failed deliveries") : t("All deliveries"));
  private final Button more = Boxes.action(t("Show more"), t("Deliveries"), this::more);
  private final Outcome outcome = new Outcome();
  private int limit = STEP;

  DeliveriesPanel(Deliveries deliveries, Caller caller, boolean admin) {
    this.deliveries = deliveries;
    this.caller = caller;
    this.admin = admin;
  }

  @Override
  public Component draw() {
    failing.addValueChangeListener(_ -> update());
    failing.setWidth("18rem");
    return Boxes.panel(t("Deliveries"), Boxes.row(failing), outcome, none, shown, Boxes.row(more));
  }

  @Override
  public void update() {
    outcome.update();
    DeliveryPage page = deliveries.list(caller, failing.getValue(), null, limit);
    shown.showAll(page.deliveries());
    none.setVisible(page.deliveries().isEmpty());
    more.setVisible(page.next() != null && limit < MOST);
  }

  private void more() {
    limit += STEP;
    update();
  }

  private Component row(Sending delivery) {
    String about = delivery.need() == null ? t("Test") : delivery.team() + " " + delivery.item();
    Div facts =
        Boxes.div(
            "facts",
            new Span(delivery.channel() == Sending.Channel.MAIL ? t("Mail") : t("Webhook")),
            Texts.span("", about),
            Times.of(delivery.createdAt()));
    Div top =
        Boxes.div(
            "row spread", Boxes.row(Texts.span("strong", delivery.to()), badge(delivery), facts));
    if (delivery.problem().isEmpty()) {
      return top;
    }
    if (admin && delivery.need() != null && delivery.state() != Sending.State.OBSOLETE) {
      top.add(
          Boxes.action(
              t("Send again"),
              delivery.to() + ", " + about,
              () -> outcome.start(() -> deliveries.retry(caller, delivery.id()))));
    }
    Div tries =
        Boxes.div("facts", new Span(Words.count(delivery.attempts(), "%s attempt", "%s attempts")));
    Instant next = delivery.nextAttemptAt();
    if (next != null) {
      tries.add(Words.around("the next at %s", Times.of(next)));
    }
    return Boxes.div("stack tight", top, Texts.prose(told(delivery.problem())), tries);
  }

  private static Span badge(Sending delivery) {
    return switch (delivery.state()) {
      case PENDING ->
          delivery.problem().isEmpty()
              ? Tone.BUSY.badge(t("Sending"))
              : Tone.WARNING.badge(t("Will be tried again"));
      case SENT -> Tone.GOOD.badge(t("Sent"));
      case FAILED -> Tone.BAD.badge(t("Failed"));
      case OBSOLETE -> Tone.PLAIN.badge(t("No longer needed"));
    };
  }
}
