package org.countersign.console.people;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.app.people.ApiTokens;
import org.countersign.app.people.ApiTokens.NamedToken;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.Scope;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;

/** Makes and revokes API tokens. */
@Dependent
@Route(value = Links.TOKENS, layout = Frame.class)
public final class TokensPage extends Page {
  private static final long serialVersionUID = 1L;

  private final ApiTokens tokens;
  private final People people;
  private final Teams teams;

  @Inject
  TokensPage(ApiTokens tokens, People people, Teams teams) {
    this.tokens = tokens;
    this.people = people;
    this.teams = teams;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    People.Person me = people.me(caller);
    Live<NamedToken> own = new Live<>("rows", token -> draw(caller, me, token));
    Live<NamedToken> others = new Live<>("rows", token -> draw(caller, me, token));
    Component none = Texts.hint("You have no named token.");
    Component ofOthers = Boxes.panel("Tokens of other people", others);
    addClassName("narrow");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(
                "Tokens",
                "A token lets a program act as you, within its scopes and until it expires."),
            Boxes.primary("New token", () -> create(caller))),
        Boxes.panel("Your tokens", none, own),
        ofOthers);
    keepFresh(() -> {
      List<NamedToken> all = tokens.list(caller, me.oversees());
      own.showAll(all.stream().filter(token -> token.person().equals(me.id())).toList());
      others.showAll(all.stream().filter(token -> !token.person().equals(me.id())).toList());
      none.setVisible(!own.isVisible());
      ofOthers.setVisible(others.isVisible());
    });
    return "Tokens";
  }

  private Component draw(Caller caller, People.Person me, NamedToken token) {
    boolean own = token.person().equals(me.id());
    Div title = Boxes.row(Texts.span("strong", token.name()));
    if (token.service()) {
      title.add(Tone.BUSY.badge("Service"));
    }
    token.scopes().forEach(scope -> title.add(Tone.PLAIN.badge(Texts.label(scope))));
    Members facts = new Members();
    if (!own) {
      facts.with("Owner", token.owner());
    }
    if (token.team() != null) {
      facts.with("Team", token.team());
    }
    Instant used = token.usedAt();
    facts
        .with("Expires", Times.of(token.expiresAt()))
        .with("Last used", used == null ? new Span(t("Never")) : Times.of(used));
    Div head = Boxes.div("row spread", title);
    if (own || me.has(OrganisationRole.ADMIN)) {
      head.add(Boxes.action("Revoke", token.name(), () -> revoke(caller, token)));
    }
    return Boxes.div("stack tight", head, facts);
  }

  private void create(Caller caller) {
    TextField name = Fields.line("Name", "", "What it is for, such as nightly-build.");
    name.setAutofocus(true);
    TextField expires = Fields.line("Expires", "90d", "Such as 12h, 30d or a day. A year at most.");
    String all = t("All my teams");
    Select<String> team =
        Fields.choice(
            "Team",
            Stream.concat(Stream.of(all), teams.list(caller).stream().map(TeamView::name)).toList(),
            each -> each);
    Map<Scope, Tick> scopes = new EnumMap<>(Scope.class);
    scopes.put(
        Scope.WORK,
        new Tick(t("Work"), "Submits and steers tasks, raises halts and makes requests.", false));
    scopes.put(
        Scope.APPROVE, new Tick(t("Approve"), "Gives your yes or no, and retracts halts.", false));
    scopes.put(
        Scope.ADMIN,
        new Tick(t("Admin"), "Changes teams, rosters, secrets, keys and budgets.", false));
    Tick service = new Tick(t("For a service"), "It can never approve or administer.", false);
    Div ticks = Boxes.div("stack tight", Texts.hint("Every token may read what you may."));
    scopes.values().forEach(ticks::add);
    ticks.add(service);
    Runnable create =
        () -> {
          String secret =
              tokens
                  .create(
                      caller,
                      new ApiTokens.TokenForm(
                          name.getValue(),
                          Tick.ticked(scopes).stream().toList(),
                          expires.getValue(),
                          team.getValue().equals(all) ? null : team.getValue(),
                          service.isTicked()))
                  .token();
          refresh();
          ShownOnce.open(
              t("Your new token"),
              address ->
                  Boxes.stack(
                      Texts.prose(t("It is shown only now. Keep it as you would a password.")),
                      Boxes.copyable("the token", secret),
                      Texts.prose(t("With the token in COUNTERSIGN_TOKEN, this lists your teams:")),
                      Boxes.copyable("the command", "countersign team list --server " + address)));
        };
    new Confirmation("New token", "Make the token", create, name, expires, team, ticks).open();
  }

  private void revoke(Caller caller, NamedToken token) {
    Runnable revoke =
        () -> {
          tokens.revoke(caller, token.id().toString());
          refresh();
        };
    new Confirmation(
            t("Revoke %s?", token.name()),
            "Revoke the token",
            revoke,
            Texts.prose(t("Whatever uses it is refused from the next request on.")))
        .destructive()
        .open();
  }
}
