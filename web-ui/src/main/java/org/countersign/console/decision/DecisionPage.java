package org.countersign.console.decision;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Choosing;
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
import org.countersign.core.task.StepView;

/** One decision: the question, its options with the decide bot's advice, and its history. */
@Dependent
@Route(value = "teams/:team/decisions/:id", layout = Frame.class)
public final class DecisionPage extends Page {
  private static final long serialVersionUID = 1L;

  private final DecisionViews decisions;
  private final Choosing choosing;

  @Inject
  DecisionPage(DecisionViews decisions, Choosing choosing) {
    this.decisions = decisions;
    this.choosing = choosing;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    DecisionView opened = decisions.get(caller, parameter(event, "team"), parameter(event, "id"));
    String team = opened.team();
    Live<DecisionView> heading = new Live<>("request-heading", DecisionPage::heading);
    Live<DecisionView> outcome = new Live<>("outcome", DecisionPage::outcome);
    Live<DecisionView> advice = new Live<>("advice", DecisionPage::advice);
    OptionsPanel options =
        new OptionsPanel((option, words) -> {
          var _ = choosing.choose(caller, team, opened.id(), option, words);
          refreshAll();
        });
    Live<StepView> history = new Live<>("timeline", step -> step(team, step));
    add(
        heading,
        Boxes.div(
            "task",
            Boxes.div("stack work", outcome, options),
            Boxes.div("stack side", advice, Boxes.panel("History", history))));
    keepFresh(() -> {
      DecisionView decision = decisions.get(caller, team, opened.id());
      heading.show(decision);
      outcome.show(
          decision.state() == DecisionView.State.DECIDED && !decision.answer().isEmpty()
              ? decision
              : null);
      advice.show(
          decision.advice() != null || decision.adviceTask() != null || !decision.note().isEmpty()
              ? decision
              : null);
      options.show(decision, choosing.isFor(caller, decision));
      history.showAll(decisions.history(caller, team, opened.id()));
    });
    return opened.id() + " · " + team;
  }

  private static Component heading(DecisionView decision) {
    return Boxes.div(
        "heading",
        Boxes.row(new H1(t("Decision %s", decision.id())), DecisionsPage.badge(decision)),
        Boxes.div(
            "facts",
            new Span(around("from the task %s", link(decision, decision.task()))),
            Times.of(decision.createdAt())));
  }

  private static Component outcome(DecisionView decision) {
    return Tone.GOOD.notice(
        decision.automatic()
            ? t("The bot %s decided, without a person", decision.decidedBy())
            : t("%s decided", decision.decidedBy()),
        Texts.prose(decision.answer()));
  }

  private static Component advice(DecisionView decision) {
    Section panel = Boxes.panel("Advice");
    DecisionView.Advice advice = decision.advice();
    if (advice != null) {
      panel.add(
          Texts.span("strong", t("The bot %s picks option %s.", advice.bot(), advice.option())),
          Texts.prose(advice.reason()));
      if (!advice.risk().isEmpty()) {
        panel.add(
            Boxes.div(
                "stack tight",
                Texts.span("strong", t("Remaining risk")),
                Texts.prose(advice.risk())));
      }
      if (advice.reversible()) {
        panel.add(Texts.hint("The bot calls it reversible. The server cannot check that."));
      }
    }
    if (!decision.note().isEmpty()) {
      panel.add(Texts.prose(told(decision.note())));
    }
    if (decision.adviceTask() != null) {
      panel.add(
          new Paragraph(
              around(
                  "The decide bot was asked in the task %s.",
                  link(decision, decision.adviceTask()))));
    }
    return panel;
  }

  private static Anchor link(DecisionView decision, String task) {
    return new Anchor(Links.task(decision.team(), task), task);
  }

  private static Component step(String team, StepView step) {
    return Boxes.div(
        "step",
        Texts.prose(told(step.text())),
        Boxes.div(
            "facts",
            Texts.span("actor", step.actor()),
            Times.of(step.time()),
            new Span(new Anchor(Links.entry(team, step.index()), t("entry %s", step.index())))));
  }
}
