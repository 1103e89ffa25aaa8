package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.textfield.TextArea;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.goal.Goals;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Choosing;
import org.countersign.app.task.Steering;
import org.countersign.console.chat.Keyed.Shows;
import org.countersign.console.goal.GoalPanel;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.Named;
import org.countersign.core.chat.Card;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.lead.DraftView;
import org.countersign.core.task.TaskState;

/** Draws each kind of card. Every act on one is the person's own, and wakes no lead. */
@Dependent
final class CardDesk {
  private final Drafts drafts;
  private final Steering steering;
  private final DecisionViews decisions;
  private final Choosing choosing;
  private final Goals goals;
  private final GoalSteering goalSteering;

  @Inject
  CardDesk(
      Drafts drafts,
      Steering steering,
      DecisionViews decisions,
      Choosing choosing,
      Goals goals,
      GoalSteering goalSteering) {
    this.drafts = drafts;
    this.steering = steering;
    this.decisions = decisions;
    this.choosing = choosing;
    this.goals = goals;
    this.goalSteering = goalSteering;
  }

  /** One person's page. */
  record Seat(Caller caller, String team, Runnable afterAct) {}

  Keyed.Part<Card> part(Seat seat, Card card) {
    Object key =
        switch (card.kind()) {
          case DRAFT, DECISION -> List.of(card.id(), card.state());
          case GOAL -> List.of(card.id(), card.isLive());
          case QUESTION -> List.of(card.ids(), card.text());
          case TASK, SCHEDULE, PAGE -> card;
        };
    return new Keyed.Part<>(
        key,
        card,
        () ->
            switch (card.kind()) {
              case DRAFT -> draft(seat, card);
              case GOAL -> goal(seat, card);
              case QUESTION -> still(question(seat, card));
              case DECISION -> decision(seat, card);
              case TASK -> still(task(seat, card));
              case SCHEDULE -> still(pointer(card, t("Schedule"), Links.schedule(seat.team())));
              case PAGE -> still(pointer(card, t("Knowledge"), Links.knowledge(seat.team())));
            });
  }

  private static Shows<Card> still(Component card) {
    return new Shows<>(card, _ -> {});
  }

  private Shows<Card> draft(Seat seat, Card card) {
    DraftView draft = drafts.get(seat.caller(), seat.team(), card.id());
    String task = draft.task();
    if (!card.open()) {
      return still(
          new CardBox(
              card,
              t("Draft"),
              task == null ? Links.board(seat.team()) : Links.task(seat.team(), task),
              task == null
                  ? Tone.PLAIN.badge("Dropped")
                  : Tone.GOOD.badge(t("Started as %s", task))));
    }
    DraftCard form = new DraftCard(seat.caller(), drafts, draft, seat.afterAct());
    CardBox box = new CardBox(card, t("Draft"), Links.board(seat.team()), null, form);
    return new Shows<>(
        box,
        now -> {
          box.show(now);
          form.show(drafts.get(seat.caller(), seat.team(), card.id()));
        });
  }

  private Shows<Card> goal(Seat seat, Card card) {
    String address = Links.goal(seat.team(), card.id());
    if (!card.isLive()) {
      return still(
          new CardBox(
              card,
              t("Goal"),
              address,
              card.state().equals("done")
                  ? Tone.DONE.badge("Done")
                  : Tone.PLAIN.badge("Cancelled")));
    }
    GoalPanel panel = new GoalPanel(seat.caller(), goalSteering, seat.afterAct());
    CardBox box = new CardBox(card, t("Goal"), address, null, panel);
    return new Shows<>(
        box,
        now -> {
          box.show(now);
          panel.show(goals.get(seat.caller(), seat.team(), card.id()));
        });
  }

  private Component question(Seat seat, Card card) {
    TextArea answer = Fields.prose("Your answer", "");
    Problem problem = new Problem();
    Deque<String> unanswered = new ArrayDeque<>(card.ids());
    FalseAlarm sending =
        new FalseAlarm(
            reason -> {
              for (; !unanswered.isEmpty(); unanswered.pop()) {
                steering.answer(
                    seat.caller(), seat.team(), unanswered.getFirst(), answer.getValue(), reason);
              }
              seat.afterAct().run();
            },
            problem);
    return new CardBox(
        card,
        t("Question"),
        Links.task(seat.team(), card.id()),
        null,
        Texts.prose(card.text()),
        answer,
        problem,
        sending,
        Boxes.row(Boxes.primary("Answer", () -> problem.attempt(sending::send))));
  }

  private Shows<Card> decision(Seat seat, Card card) {
    Live<DecisionView> options =
        new Live<>(
            "decision-options",
            decision ->
                DecisionCard.of(
                    decision,
                    card.open(),
                    option -> {
                      choosing.choose(seat.caller(), seat.team(), decision.id(), option, null);
                      seat.afterAct().run();
                    }));
    return new Shows<>(
        new CardBox(card, t("Decision"), Links.decision(seat.team(), card.id()), null, options),
        _ -> options.show(decisions.get(seat.caller(), seat.team(), card.id())));
  }

  /** For what is read in full and confirmed on a page of its own. */
  private static Component pointer(Card card, String kind, String address) {
    return new CardBox(card, kind, address, null, Boxes.row(Links.button(address, "Look at it")));
  }

  private static Component task(Seat seat, Card card) {
    TaskState state = Named.parse(TaskState.class, card.state()).orElseThrow();
    String address = Links.task(seat.team(), card.id());
    CardBox box = new CardBox(card, t("Task"), address, Tone.badge(state));
    if (!card.text().isBlank()) {
      box.add(
          Texts.prose(
              state == TaskState.READY || state == TaskState.MERGED
                  ? card.text()
                  : told(card.text())));
    }
    if (card.open()) {
      // An approval is given where the diff is.
      box.add(
          Boxes.row(
              Links.button(
                  address, state == TaskState.READY ? t("Read the change") : t("Open the task"))));
    }
    return box;
  }
}
