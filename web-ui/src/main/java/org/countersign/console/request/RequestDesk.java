package org.countersign.console.request;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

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
            t("Approve %s?", request.id()),
            t("Approve the request"),
            () ->
                requests.approve(
                    caller,
                    request.team(),
                    request.id(),
                    Fields.lines(conditions),
                    signing.signature()),
            Texts.prose(told(request.summary())),
            Texts.hint("Your approval goes into the team's ledger, under your name."),
            conditions,
            signing)
        .open();
  }

  /** One's own request is withdrawn. */
  void decline(RequestView request, boolean own) {
    TextArea reason = reason();
    confirm(
            own ? t("Withdraw %s?", request.id()) : t("Decline %s?", request.id()),
            own ? t("Withdraw the request") : t("Decline the request"),
            () -> requests.decline(caller, request.team(), request.id(), reason.getValue()),
            Texts.prose(told(request.summary())),
            reason)
        .destructive()
        .open();
  }

  void revoke(RequestView request) {
    TextArea reason = reason();
    confirm(
            t("Revoke %s?", request.id()),
            switch (request.kind()) {
              case WAIVER -> t("Revoke the waiver");
              case CLEARANCE -> t("Revoke the clearance");
              case GRANT -> t("Revoke the grant");
              default -> t("Revoke the access");
            },
            () -> requests.revoke(caller, request.team(), request.id(), reason.getValue()),
            Texts.prose(
                t("It cannot be used again, and no further merge can rest on it. This is final.")),
            reason)
        .destructive()
        .open();
  }

  void verify(RequestView request, RequestView.Condition condition) {
    TextArea evidence =
        Fields.prose("Evidence", "How you know, or a link to it. You vouch for it by name.");
    evidence.setAutofocus(true);
    confirm(
            t("Verify condition %s", condition.number()),
            t("It is met"),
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
            t("Spend %s?", request.id()),
            t("Spend the clearance"),
            () ->
                clearances.use(
                    caller,
                    request.team(),
                    request.id(),
                    terms.act(),
                    terms.target(),
                    digest.getValue()),
            Texts.prose(
                t(
                    "This records that you now do the act: %s %s. The act itself is yours to do, and the clearance serves once.",
                    terms.act().word(), terms.target())),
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
