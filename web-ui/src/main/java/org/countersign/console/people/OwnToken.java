package org.countersign.console.people;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;

/** Makes and revokes the API token of the person who is signed in. */
final class OwnToken extends Div {
  private static final long serialVersionUID = 1L;

  private final Credentials credentials;
  private final Caller caller;

  OwnToken(Credentials credentials, Caller caller) {
    this.credentials = credentials;
    this.caller = caller;
    addClassName("stack");
    draw();
  }

  private void draw() {
    removeAll();
    add(
        Texts.hint(
            "This token has no limits and does not expire. With it you get your own sign-in links, and need not ask an admin. Give a program a named token instead, from the page Tokens."));
    if (credentials.hasToken(caller)) {
      add(
          Boxes.div(
              "row spread",
              Tone.GOOD.badge("You have a token"),
              Boxes.row(
                  new Button(t("Replace the token"), click -> make()),
                  new Button(t("Revoke the token"), click -> revoke()))));
    } else {
      add(Boxes.row(new Button(t("Make a token"), click -> make())));
    }
  }

  private void make() {
    String token = credentials.replaceToken(caller);
    draw();
    ShownOnce.open(
        t("Your API token"),
        address ->
            Boxes.stack(
                Texts.prose(t("It is shown only now. Keep it as you would a password.")),
                Boxes.copyable("the token", token),
                Texts.prose(
                    t("With the token in COUNTERSIGN_TOKEN, this prints a new sign-in link:")),
                Boxes.copyable("the command", "countersign console --server " + address)));
  }

  private void revoke() {
    credentials.revokeToken(caller);
    draw();
  }
}
