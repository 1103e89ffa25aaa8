package org.countersign.console.form;

import com.vaadin.flow.component.select.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.countersign.console.page.Texts;
import tools.jackson.databind.JsonNode;

/** A value that is one of a few words. */
public final class ChoiceInput extends Input {
  private static final long serialVersionUID = 1L;

  private final Select<String> field = new Select<>();
  private final List<String> words = new ArrayList<>();

  /** The empty word stands for no value. */
  ChoiceInput(
      String keys, String label, String help, List<String> words, UnaryOperator<String> name) {
    super(keys, label);
    field.setLabel(label);
    field.setHelperText(help);
    field.setManualValidation(true);
    field.setItemLabelGenerator(word -> Texts.line(name.apply(word)));
    offer(words);
    field.addValueChangeListener(change -> changed());
    add(field);
  }

  /** The choice stays, if it is among them. */
  public void offer(List<String> offered) {
    if (!offered.equals(words)) {
      JsonNode chosen = typed();
      words.clear();
      words.addAll(offered);
      field.setItems(offered);
      show(chosen);
    }
  }

  @Override
  void show(JsonNode value) {
    String word = value.asString("").strip();
    field.setValue(
        words.stream()
            .filter(word::equalsIgnoreCase)
            .findFirst()
            .orElse(words.contains("") ? "" : null));
  }

  @Override
  JsonNode typed() {
    return textOrAbsent(field.getOptionalValue().orElse(""));
  }

  @Override
  void mark(List<String> below, String message) {
    field.setErrorMessage(message);
    field.setInvalid(true);
  }

  @Override
  void unmark() {
    field.setInvalid(false);
  }

  @Override
  void focus() {
    field.focus();
  }

  @Override
  void lock() {
    field.setReadOnly(true);
  }
}
