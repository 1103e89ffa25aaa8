package org.countersign.console.form;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import org.countersign.core.team.TeamDocument;
import tools.jackson.databind.JsonNode;

/** A list that means one thing when it is empty, and another when it is not there. */
public final class BoundInput extends Input {
  private static final long serialVersionUID = 1L;

  private final Switch bounded;
  private final TextArea entries = new TextArea();

  BoundInput(String keys, String label, String help) {
    super(keys, label);
    bounded = new Switch(label, help, this::changed);
    entries.setAriaLabel(label);
    entries.setHelperText(t("One on each line. An empty list means none."));
    entries.setMinRows(2);
    entries.setManualValidation(true);
    entries.addClassName("mono");
    entries.addValueChangeListener(change -> changed());
    onChange(() -> entries.setVisible(bounded.isOn()));
    addClassName("bound");
    add(bounded, entries);
  }

  @Override
  void show(JsonNode value) {
    bounded.turn(!value.isMissingNode());
    entries.setValue(asLines(value));
    entries.setVisible(bounded.isOn());
  }

  @Override
  JsonNode typed() {
    return bounded.isOn() ? linesOf(entries.getValue()) : TeamDocument.ABSENT;
  }

  @Override
  void mark(List<String> below, String message) {
    entries.setVisible(true);
    entries.setErrorMessage(message);
    entries.setInvalid(true);
  }

  @Override
  void unmark() {
    entries.setInvalid(false);
  }

  @Override
  void focus() {
    entries.focus();
  }

  @Override
  void lock() {
    bounded.lock();
    entries.setReadOnly(true);
  }
}
