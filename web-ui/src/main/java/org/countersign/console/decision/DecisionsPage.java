package org.countersign.console.decision;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.decision.DecisionView;
import org.jspecify.annotations.Nullable;

/** What waits for a choice, and what has been decided. */
@Dependent
@Route(value = "teams/:team/decisions", layout = Frame.class)
public final class DecisionsPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 50;

  private final Teams teams;
  private final DecisionViews decisions;
  private @Nullable String after;
  private @Nullable String last;

  @Inject
  DecisionsPage(Teams teams, DecisionViews decisions) {
    this.teams = teams;
    this.decisions = decisions;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    after = null;
    Live<DecisionView> open = new Live<>("items", DecisionsPage::row);
    Live<DecisionView> past = new Live<>("items", DecisionsPage::row);
    Paragraph none = Texts.hint("No decision waits for a person.");
    Button newest = Boxes.action("Show the newest", "decisions", () -> turnTo(null));
    Button older = Boxes.action("Show older", "decisions", () -> turnTo(last));
    Section pastPanel = Boxes.panel("Past", past, Boxes.row(newest, older));
    add(
        Boxes.heading(
            "Decisions",
            "A decision comes from a brief of the class decision, or from a worker's question that offers options."),
        Boxes.panel("Open", open, none),
        pastPanel);
    keepUp(() -> {
      open.showAll(decisions.open(caller, team).reversed());
      none.setVisible(!open.isVisible());
      List<DecisionView> page = decisions.page(caller, team, after, PAGE_SIZE);
      past.showAll(page.stream().filter(each -> each.state() != DecisionView.State.OPEN).toList());
      last = page.isEmpty() ? null : page.getLast().id();
      older.setVisible(page.size() == PAGE_SIZE);
      newest.setVisible(after != null);
      pastPanel.setVisible(past.isVisible() || older.isVisible() || newest.isVisible());
    });
    return t("Decisions") + " · " + team;
  }

  private void turnTo(@Nullable String id) {
    after = id;
    refresh();
  }

  /** One line of a list, which leads to the decision. */
  public static Component row(DecisionView decision) {
    Anchor item =
        Links.item(
            Links.decision(decision.team(), decision.id()),
            decision.question().isEmpty() ? t("Its text has been erased.") : decision.question(),
            badge(decision),
            Texts.span("task-id", decision.id()),
            Texts.span("task-id", decision.task()),
            Times.of(decision.updatedAt()));
    if (decision.state() == DecisionView.State.DECIDED) {
      item.add(Texts.span("hint item-note clamp", decision.answer().replaceAll("\\s+", " ")));
    }
    return item;
  }

  static Span badge(DecisionView decision) {
    return switch (decision.state()) {
      case OPEN -> Tone.WARNING.badge("To decide");
      case DECIDED ->
          decision.automatic() ? Tone.PLAIN.badge("Without a person") : Tone.GOOD.badge("Decided");
      case WITHDRAWN -> Tone.PLAIN.badge("Withdrawn");
    };
  }
}
