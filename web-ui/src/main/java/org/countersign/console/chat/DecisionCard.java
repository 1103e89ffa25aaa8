package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import java.util.function.IntConsumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.decision.DecisionView;

/** A decision's options, with the decide bot's advice. Its page also takes one's own words. */
final class DecisionCard {
  private DecisionCard() {}

  static Component of(DecisionView decision, boolean mayChoose, IntConsumer choose) {
    Div card = Boxes.div("stack tight", Texts.prose(decision.question()));
    if (decision.state() != DecisionView.State.OPEN) {
      card.add(
          Boxes.row(
              Texts.span("strong", decision.answer()),
              Texts.span("hint", t("Decided by %s", decision.decidedBy()))));
      return card;
    }
    Problem problem = new Problem();
    DecisionView.Advice advice = decision.advice();
    for (int at = 1; at <= decision.options().size(); at++) {
      int number = at;
      Div words = Boxes.div("stack tight", Texts.prose(decision.options().get(at - 1)));
      Button button = new Button(t("Choose"), _ -> problem.attempt(() -> choose.accept(number)));
      button.setAriaLabel(t("Choose option %s", number));
      button.setVisible(mayChoose);
      if (advice != null && advice.option() == number) {
        words.add(
            Boxes.row(Tone.GOOD.badge("Advised"), Texts.name(advice.bot())),
            Boxes.div(
                "hint",
                Texts.prose(advice.reason()),
                Texts.prose(t("Remaining risk") + ": " + advice.risk())));
        button.addThemeVariants(ButtonVariant.LUMO_PRIMARY);
      }
      card.add(Boxes.div("option", words, button));
    }
    card.add(problem);
    return card;
  }
}
