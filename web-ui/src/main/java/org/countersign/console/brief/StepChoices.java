package org.countersign.console.brief;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.select.Select;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.pack.RepertoireView.FlowEntry;
import org.countersign.core.task.FlowView;

/** The optional steps of the chosen class's flow. One that is left alone is not written down. */
final class StepChoices extends Div {
  private static final long serialVersionUID = 1L;

  static final String ON = "on";
  static final String OFF = "off";

  private final Map<String, Select<String>> choices = new LinkedHashMap<>();

  StepChoices() {
    addClassName("pair");
  }

  void offer(ClassEntry briefClass, FlowEntry flow) {
    choices.clear();
    removeAll();
    for (FlowView.Node step : flow.optionalSteps()) {
      Select<String> choice = new Select<>();
      choice.setLabel(t("Optional step “%s”", step.id()));
      choice.setItems("", ON, OFF);
      choice.setItemLabelGenerator(word ->
          switch (word) {
            case ON -> t("Run it");
            case OFF -> t("Skip it");
            default -> usual(briefClass, step);
          });
      choice.setValue("");
      if (step.role() != null) {
        choice.setHelperText(t("It needs a bot with the role “%s”.", step.role()));
      }
      choices.put(step.id(), choice);
      add(choice);
    }
    setVisible(!choices.isEmpty());
  }

  /** The steps with this choice, as a brief lists them. */
  String turned(String how) {
    return choices.entrySet().stream()
        .filter(choice -> how.equals(choice.getValue().getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.joining(", "));
  }

  private static String usual(ClassEntry briefClass, FlowView.Node step) {
    if (briefClass.scout() && step.id().equals("scout")) {
      return t("Runs unless Paths say where to look");
    }
    return step.status() == FlowView.Status.OFF ? t("Off by default") : t("On by default");
  }
}
