package org.countersign.console.request;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.IntegerField;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.core.Refusal;

/** The fields that the requests for a waiver, a clearance and a grant share. */
final class Grounds extends Div {
  private static final long serialVersionUID = 1L;

  private final TextField expires;
  private final IntegerField uses = new IntegerField(t("Uses"));
  private final TextArea reason = Fields.prose("Reason", "The approver decides on this.");
  private final TextField ticket;

  Grounds(String expiry, boolean ticketNeeded) {
    expires = Fields.line("Expires", expiry, "Such as 12 hours, or 2030-01-31.");
    ticket =
        Fields.line(
            ticketNeeded ? "Ticket" : "Ticket (optional)", "", "The record that asks for this.");
    uses.setVisible(false);
    addClassName("stack");
    add(Boxes.div("pair", expires, uses), reason, ticket);
  }

  Grounds withUses(int number, String whatAUseIs) {
    uses.setValue(number);
    uses.setHelperText(told(whatAUseIs));
    uses.setVisible(true);
    return this;
  }

  /** Where all else is filled in. */
  void startAtReason() {
    reason.setAutofocus(true);
  }

  String expires() {
    return expires.getValue();
  }

  int uses() {
    return uses.getOptionalValue()
        .orElseThrow(() ->
            Refusal.badInput(
                "terms-invalid", "The uses are not a number.", "Give as few as will do."));
  }

  String reason() {
    return reason.getValue();
  }

  String ticket() {
    return ticket.getValue();
  }
}
