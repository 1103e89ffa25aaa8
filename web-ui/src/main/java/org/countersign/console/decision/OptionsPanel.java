package org.countersign.console.decision;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.decision.DecisionView;
import org.jspecify.annotations.Nullable;

/** The question and its options. What a person has typed stays when the advice arrives. */
final class OptionsPanel extends Div {
  private static final long serialVersionUID = 1L;

  private record Option(
      int number, String text, boolean advised, boolean chosen, boolean offered) {}

  private final BiConsumer<@Nullable Integer, String> choose;
  private final Live<String> question = new Live<>("question", Texts::prose);
  private final Live<Option> options = new Live<>("rows", this::draw);
  private final TextArea words =
      Fields.prose(
          "Your own words", "They are added to the option that you choose, or stand in its place.");
  private final Problem problem = new Problem();
  private final Div own;

  OptionsPanel(BiConsumer<@Nullable Integer, String> choose) {
    this.choose = choose;
    own =
        Boxes.div(
            "stack tight",
            words,
            Boxes.row(new Button(t("Answer without an option"), click -> choose(null))));
    add(Boxes.panel("Question", question, options, problem, own));
  }

  void show(DecisionView decision, boolean mayChoose) {
    DecisionView.Advice advice = decision.advice();
    question.show(
        decision.question().isEmpty() ? t("Its text has been erased.") : decision.question());
    options.showAll(
        IntStream.rangeClosed(1, decision.options().size())
            .mapToObj(number ->
                new Option(
                    number,
                    decision.options().get(number - 1),
                    advice != null && advice.option() == number,
                    Objects.equals(decision.chosen(), number),
                    mayChoose))
            .toList());
    own.setVisible(mayChoose);
  }

  private Component draw(Option option) {
    Div row = Boxes.div("condition-title", Texts.prose(option.number() + ". " + option.text()));
    Div marks = Boxes.row();
    marks.addClassName("marks");
    if (option.advised()) {
      marks.add(Tone.PLAIN.badge("Advised"));
    }
    if (option.chosen()) {
      marks.add(Tone.GOOD.badge("Chosen"));
    } else if (option.offered()) {
      Button button = new Button(t("Choose"), click -> choose(option.number()));
      button.setAriaLabel(t("Choose option %s", option.number()));
      marks.add(button);
    }
    row.add(marks);
    return row;
  }

  private void choose(@Nullable Integer option) {
    problem.attempt(() -> choose.accept(option, words.getValue()));
  }
}
