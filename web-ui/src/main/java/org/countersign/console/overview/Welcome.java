package org.countersign.console.overview;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;

/** What somebody without a team can do. */
final class Welcome {
  private Welcome() {}

  static Div of(People.Person me) {
    return me.has(OrganisationRole.ADMIN)
        ? Boxes.empty(
            t("Make your first team"),
            t(
                "A team has repositories, bots and a ledger of its own. Setting one up takes a repository's address and a provider's key."),
            Links.button(Links.NEW_TEAM, t("Set up a team")))
        : Boxes.empty(
            t("You are in no team yet"),
            t(
                    "Ask a team's admin to put “%s” on its roster. The team then appears here.",
                    me.name())
                + (me.oidc()
                    ? ""
                    : " "
                        + t(
                            "Meanwhile, make an API token: with it you can sign in again by yourself.")),
            Links.button(Links.PEOPLE, t("Go to People")));
  }
}
