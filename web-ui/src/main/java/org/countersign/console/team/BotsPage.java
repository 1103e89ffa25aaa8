package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Edit;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Halt;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamSpec;

/** A team's bots, in the order in which equal ones get work. */
@Dependent
@Route(value = "teams/:team/settings/bots", layout = Frame.class)
public final class BotsPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private record Line(BotSpec bot, boolean firstOfRole) {}

  private final Attempts attempts = new Attempts();

  @Inject
  BotsPage(TeamDesk desk) {
    super(desk, Tab.BOTS);
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Live<Line> rows = new Live<>("rows", this::row);
    add(
        Boxes.panel(
            t("Bots"),
            introduction(
                t(
                    "A change needs a worker and a reviewer. Among equal bots, the first gets the work."),
                t("Add a bot")),
            attempts,
            rows));
    return () -> {
      TeamSpec policy = desk.forms.policy(caller, team);
      rows.showAll(
          policy.bots().stream()
              .map(bot -> new Line(bot, policy.botsWith(bot.role()).getFirst().equals(bot)))
              .toList());
    };
  }

  private Component row(Line line) {
    BotSpec bot = line.bot();
    Div facts = Boxes.div("facts", new Span(BotForm.harnessName(bot.harness().word())));
    if (bot.provider() != null) {
      facts.add(new Span(t("provider %s", bot.provider())));
    }
    if (bot.model() != null) {
      facts.add(Texts.span("", bot.model()));
    } else if (bot.tier() != null) {
      facts.add(new Span(Texts.label(bot.tier())));
    }
    if (bot.until() != null) {
      facts.add(new Span(t("until %s", bot.until())));
    }
    Button first = Boxes.action(t("Put first"), bot.name(), () -> putFirst(bot.name()));
    first.setVisible(mayChange && !line.firstOfRole());
    return Boxes.div(
        "stack tight",
        Boxes.div(
            "row spread",
            Boxes.row(entry(bot.name()), Tone.PLAIN.badge(BotForm.roleName(bot.role().word()))),
            Boxes.row(first, halt(Halt.Scope.BOT, bot.name()))),
        facts);
  }

  private void putFirst(String bot) {
    Caller caller = SignedIn.caller();
    List<Edit> edits = List.of(new Edit.PutFirst(TeamDocument.BOTS, bot));
    attempts.attempt(
        List.of(),
        () ->
            new Review(
                    desk,
                    team,
                    () -> desk.forms.propose(caller, team, edits),
                    _ -> Optional.empty(),
                    Map.of())
                .open(this::refreshAll));
  }
}
