package org.countersign.console.request;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;

/**
 * The dialogs by which one person acts on a request.
 *
 * @param afterAct brings the page up to date
 */
record RequestDesk(Caller caller, Requests requests, Clearances clearances, Runnable afterAct) {
  void approve(RequestView request) {
    TextArea conditions =
        Fields.prose(
            "Conditions (optional)",
            "One on each line. With any, this is a CONDITIONAL PASS, which blocks until each is verified.");
    conditions.setVisible(request.kind() == Terms.Kind.CLEARANCE);
    Signing signing = new Signing();
    signing.setVisible(request.signatureNeeded());
    if (request.signatureNeeded()) {
      // The statement counts the conditions.
      Runnable state =
          () ->
              signing.show(
                  requests.statement(
                      caller, request.team(), request.id(), Fields.lines(conditions).size()));
      conditions.setValueChangeMode(ValueChangeMode.EAGER);
      conditions.addValueChangeListener(change -> state.run());
      state.run();
    }
    confirm(
            "Approve " + request.id() + "?",
            "Approve the request",
            () ->
                requests.approve(
                    caller,
                    request.team(),
                    request.id(),
                    Fields.lines(conditions),
                    signing.signature()),
            Texts.prose(request.summary()),
            Texts.hint("Your approval goes into the team's ledger, under your name."),
            conditions,
            signing)
        .open();
  }

  /** {@code verb} is "Decline", or "Withdraw" for one's own. */
  void decline(RequestView request, String verb) {
    TextArea reason = reason();
    confirm(
            verb + " " + request.id() + "?",
            verb + " the request",
            () -> requests.decline(caller, request.team(), request.id(), reason.getValue()),
            Texts.prose(request.summary()),
            reason)
        .destructive()
        .open();
  }

  void revoke(RequestView request) {
    TextArea reason = reason();
    confirm(
            "Revoke " + request.id() + "?",
            "Revoke the " + request.kind().word(),
            () -> requests.revoke(caller, request.team(), request.id(), reason.getValue()),
            Texts.prose(
                "It cannot be used again, and no further merge can rest on it. This is final."),
            reason)
        .destructive()
        .open();
  }

  void verify(RequestView request, RequestView.Condition condition) {
    TextArea evidence =
        Fields.prose("Evidence", "How you know, or a link to it. You vouch for it by name.");
    evidence.setAutofocus(true);
    confirm(
            "Verify condition " + condition.number(),
            "It is met",
            () ->
                requests.verifyCondition(
                    caller, request.team(), request.id(), condition.number(), evidence.getValue()),
            Texts.prose(condition.text()),
            evidence)
        .open();
  }

  /** The digest is not filled in: typing it is the check that the content is the cleared one. */
  void spend(RequestView request) {
    Terms.Clearance terms = Asked.terms(request, Terms.Clearance.class);
    TextField digest =
        Fields.line("Digest", "", "Of what you are about to use. It must be the cleared one.");
    digest.setAutofocus(true);
    confirm(
            "Spend " + request.id() + "?",
            "Spend the clearance",
            () ->
                clearances.use(
                    caller,
                    request.team(),
                    request.id(),
                    terms.act(),
                    terms.target(),
                    digest.getValue()),
            Texts.prose(
                "This records that you now do the act: %s %s. The act itself is yours to do, and the clearance serves once."
                    .formatted(terms.act().word(), terms.target())),
            digest)
        .open();
  }

  private static TextArea reason() {
    TextArea reason = Fields.reason();
    reason.setAutofocus(true);
    return reason;
  }

  private Confirmation confirm(String title, String label, Runnable act, Component... content) {
    return new Confirmation(
        title,
        label,
        () -> {
          act.run();
          afterAct.run();
        },
        content);
  }
}
